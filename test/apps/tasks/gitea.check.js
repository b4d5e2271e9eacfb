import { expect, test } from 'vitest';
import { giteaApi } from '../applications/gitea.js';
import { INVOICE_WITH_DISCOUNTS, openPullRequest, REPOSITORY } from '../seeds/gitea.js';
import { describeApplication, unique } from '../support/application.js';
import { partOf, partsOf } from '../support/reports.js';
import { click, fill, hover, select } from '../support/steps.js';

const SCRIPT = `export function total(cart) {
  let sum = 0;
  for (const item of cart.items) {
    if (item.quantity > 0) {
      sum += item.price * item.quantity;
    }
  }
  return { sum, label: "Total (" + sum + ")" };
}
`;

describeApplication('gitea', (app, openLane) => {
  const api = (path, ...rest) => giteaApi(app)(REPOSITORY + path, ...rest);
  const labelsOf = ({ labels }) => labels.map(({ name }) => name).sort();

  test('files an issue with two labels', async () => {
    const title = unique('Totals ignore shipping ');
    const lane = await openLane();
    await lane.navigate('/ann/ledger/issues');
    await lane.act(
      click('link "New Issue"'),
      fill('textbox "Title"', title),
      fill('textbox "Leave a comment"', 'Shipping is **not** added.'),
      select('combobox value="Labels"', 'bug', 'urgent'),
      click('button "Create Issue"'),
    );
    const issue = (await api('/issues')).find((each) => each.title === title);
    expect(issue.body).toBe('Shipping is **not** added.');
    expect(labelsOf(issue)).toEqual(['bug', 'urgent']);
  });

  test('replaces the labels of an issue', async () => {
    const { id } = (await api('/labels')).find(({ name }) => name === 'question');
    const { number } = await api('/issues', { title: unique('Which rate applies '), labels: [id] });
    const lane = await openLane();
    await lane.navigate(`/ann/ledger/issues/${number}`);
    // Gitea saves the choice only when the list closes.
    await lane.act(select('combobox value="Labels"', 'documentation', 'enhancement'));
    await expect.poll(async () => labelsOf(await api(`/issues/${number}`))).toEqual(['documentation', 'enhancement']);
  });

  test('tells which labels are ticked in the open list', async () => {
    const lane = await openLane();
    await lane.navigate('/ann/ledger/issues/1');
    const list = partOf(await lane.act(click('combobox value="Labels"')), 'listbox', 'urgent');
    const ticked = partsOf(list, 'link').filter((option) => option.includes('check'));
    expect(ticked.map((option) => option.match(/"(\w+)"/)[1])).toEqual(labelsOf(await api('/issues/1')));
  });

  test('tells the lines that a pull request adds, with their numbers and indentation', async () => {
    const lane = await openLane();
    await lane.navigate('/ann/ledger/pulls/13/files');
    const rows = (await lane.read()).matchAll(/^\| +\| (\d+) \| \+ \| (.*) \|$/gm);
    const added = [...rows].map(([, number, code]) => [Number(number), code.replace(/`|<\/?mark>/g, '')]);
    const lines = atob((await api('/contents/src/invoice.py?ref=discounts')).content).split('\n');
    expect(added).toEqual([4, 10, 11, 12, 13, 18].map((number) => [number, lines[number - 1]]));
  });

  test('leaves a review comment on the right line of a diff', async () => {
    const branch = unique('discounts-');
    const { number } = await openPullRequest(giteaApi(app, 'bob'), { branch, title: `Review ${branch}` });
    const lane = await openLane();
    await lane.navigate(`/ann/ledger/pulls/${number}/files`);
    await lane.act(
      hover('"line.quantity * 0.9"'),
      click('button "Add line comment" in "line.quantity * 0.9"'),
      fill('textbox "Leave a comment"', 'Please name this number.'),
      click('button "Add single comment"'),
    );
    const [review] = await api(`/pulls/${number}/reviews`);
    const position = INVOICE_WITH_DISCOUNTS.split('\n').findIndex((line) => line.endsWith('* 0.9')) + 1;
    expect(await api(`/pulls/${number}/reviews/${review.id}/comments`)).toMatchObject([
      { body: 'Please name this number.', path: 'src/invoice.py', position },
    ]);
  });

  test('commits indented code from the web editor, byte for byte', async () => {
    const branch = unique('totals-');
    await api('/branches', { new_branch_name: branch });
    const lane = await openLane();
    await lane.navigate(`/ann/ledger/src/branch/${branch}/src/cart.js`);
    await lane.act(
      click('link "Edit File"'),
      fill('textbox "Editor content"', SCRIPT),
      fill('textbox "Update src/cart.js"', 'Add up the cart'),
      click('button "Commit Changes"'),
    );
    await expect.poll(async () => (await api(`/branches/${branch}`)).commit.message).toBe('Add up the cart\n');
    expect(atob((await api(`/contents/src/cart.js?ref=${branch}`)).content)).toBe(SCRIPT);
  });

  test('closes an issue with a comment', async () => {
    const title = unique('Duplicate report ');
    const { number } = await api('/issues', { title });
    const lane = await openLane();
    await lane.navigate('/ann/ledger/issues');
    await lane.act(
      click(`link "${title}"`),
      fill('textbox "Leave a comment"', 'This is the same as the first report.'),
      click('button "Close with Comment"'),
    );
    await expect.poll(async () => (await api(`/issues/${number}`)).state).toBe('closed');
    expect(await api(`/issues/${number}/comments`)).toMatchObject([{ body: 'This is the same as the first report.' }]);
  });
});
