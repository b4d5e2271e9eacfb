import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { describeApplication, unique } from '../support/application.js';
import { click, dblclick, fill, press, rightclick, type, upload, wait } from '../support/steps.js';

describeApplication('jupyterlab', (app, openLane) => {
  /** Opens a new folder that holds `files`, in a workspace of its own. Gives a lane, and a way to read the files. */
  async function openFolder(files = {}) {
    const name = unique('task');
    const folder = path.join(app.files, 'archive', name);
    fs.mkdirSync(folder);
    for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), content);
    const lane = await openLane();
    await lane.navigate(`/lab/workspaces/${name}/tree/archive/${name}`);
    await lane.act(wait(`archive/${name}`));
    return { lane, contentOf: (file) => fs.readFileSync(path.join(folder, file), 'utf8') };
  }

  test('runs a command in a terminal', async () => {
    const { lane, contentOf } = await openFolder();
    await lane.act(click('button "Terminal"'), type('echo $((6 * 7)) >> answer.txt\n', 'textbox "Terminal input"'));
    await expect.poll(() => contentOf('answer.txt')).toBe('42\n');
  });

  test('writes, runs and saves a new notebook', async () => {
    const code = 'def double(n):\n    if n:\n        return n * 2\n\nprint("twice:", double(21))';
    const { lane, contentOf } = await openFolder();
    await lane.act(click('button "Python 3 (ipykernel)" in "Notebook"'), wait('Idle'));
    await lane.act(fill('textbox in "Code Cell"', code), press('Shift+Enter'), wait('twice: 42'));
    await lane.act(press('Mod+s'), fill('textbox in "Rename file"', 'double.ipynb'), click('button "Rename"'));
    await expect
      .poll(() => JSON.parse(contentOf('double.ipynb')).cells[0])
      .toMatchObject({ source: code.split(/(?<=\n)/), outputs: [{ text: ['twice: 42\n'] }] });
  });

  test('finds a line far down a file, which the editor has not drawn', async () => {
    const source = fs.readFileSync(path.join(app.files, 'report.py'), 'utf8');
    const { lane } = await openFolder({ 'report.py': source });
    await lane.act(dblclick('"report.py"'), wait('def check_1'));
    expect(await lane.read({ query: 'check_47' })).toContain(source.match(/check_47.*?(limit = \d+)/s)[1]);
  });

  test('renames a file from its context menu', async () => {
    const { lane, contentOf } = await openFolder({ 'draft.txt': 'first\n', 'other.txt': 'second\n' });
    await lane.act(rightclick('"draft.txt"'), click('menuitem "Rename"'), press('Mod+a'), type('final.txt\n'));
    await expect.poll(() => contentOf('final.txt')).toBe('first\n');
  });

  test('uploads a file', async () => {
    const { lane, contentOf } = await openFolder();
    await lane.act(upload('button "Upload Files"', lane.file('costs.csv', 'item,cost\nrent,900\n')));
    await expect.poll(() => contentOf('costs.csv')).toBe('item,cost\nrent,900\n');
  });
});
