import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { compareWithChrome } from '../../../../bench/agreement-count.mjs';
import { press } from '../../../support/input.js';
import { fileOf, refOf, refsOf } from '../../../support/pages.js';
import { failure } from '../../../support/pillion.js';
import { sharePillion } from '../../../support/shared.js';
import { thorough } from '../../../support/thorough.js';
import { widgetPages } from '../../../support/widgets/pages.js';
import { scenes } from '../../../support/widgets/scenes.js';

// These tests use the page tools on real widget libraries. They share a file so that each app is bundled only once.

const shared = sharePillion(widgetPages());

/** Opens an app. As for an agent, every ref comes from the latest reply that has a line with that role and name. */
async function open(app) {
  const lane = await shared.lane();
  const replies = [];
  async function call(tool, args) {
    try {
      replies.unshift(await lane.text(tool, args));
    } catch (error) {
      replies.unshift(error.message);
      throw error;
    }
    return replies[0];
  }
  await call('navigate', { url: shared.site.url(`/${app}`) });
  const ref = (role, name) => refOf(replies.join('\n'), role, name);
  return {
    ref,
    step: (action, role, name, more) => ({ do: action, ref: ref(role, name), ...more }),
    act: (...steps) => call('act', { steps }),
    observe: (args) => call('observe', args),
    read: (args = {}) => call('read', args),
    state: async () => (await lane.call('evaluate', { expression: 'state()' })).returned,
  };
}

/** The first ref with this role after the line that has these words. */
const refAfter = (report, words, role, name) => refOf(report.slice(report.indexOf(words)), role, name);

thorough('MUI: change an account, and save it through a menu and a dialog', async () => {
  const { act, step, state } = await open('mui');
  await act(step('fill', 'textbox', 'Name', { text: 'Ann Lee' }), step('click', 'combobox', 'Plan'));
  await act(step('click', 'option', 'Enterprise'), step('type', 'combobox', 'City', { text: 'Lis' }));
  await act(
    step('click', 'option', 'Lisbon'),
    step('check', 'radio', 'Yearly'),
    step('check', 'checkbox', 'I accept the terms'),
    step('click', 'tab', 'ALERTS'),
  );
  await act(
    step('uncheck', 'switch', 'Send me mail'),
    step('fill', 'slider', 'Volume', { text: '70' }),
    step('check', 'radio', '4 Stars'),
    step('click', 'button', 'Go to page 3'),
    step('click', 'button', 'ACTIONS'),
  );
  expect((await failure(act(step('click', 'menuitem', 'Export')))).code).toBe('DISABLED');
  await act(step('click', 'menuitem', 'Save'));
  await act(step('click', 'button', 'CONFIRM'));
  expect(await state()).toEqual({
    name: 'Ann Lee',
    plan: 'firm',
    city: 'Lisbon',
    terms: true,
    mail: false,
    billing: 'yearly',
    volume: 70,
    stars: 4,
    page: 3,
    tab: 1,
    saved: true,
  });
});

thorough('Element Plus: book an event, after the form has complained', async () => {
  const { act, step, state, observe } = await open('element-plus');
  expect(await act(step('click', 'button', 'Create'))).toContain('"Give it a name"');
  await act(step('fill', 'textbox', /Event/, { text: 'Launch' }), step('click', 'combobox', 'Zone'));
  await act(step('click', 'option', 'South'), step('click', 'combobox', 'Day'));
  await act(step('click', 'button', 'Next Month'));
  await act(step('click', 'gridcell', '17'), step('click', 'textbox', 'Venue'));
  await act(step('click', 'menuitem', 'Norway'));
  await act(
    step('click', 'menuitem', 'Bergen'),
    step('fill', 'spinbutton', 'Seats', { text: '4' }),
    step('check', 'switch', 'Catering'),
    step('check', 'checkbox', 'Photos'),
    step('click', 'treeitem', 'Support'),
  );
  await act(
    { do: 'check', ref: refAfter(await observe(), 'treeitem "Di"', 'checkbox') },
    step('click', 'button', 'Create'),
  );
  expect(
    await act(step('fill', 'textbox', 'Enter your booking code', { text: 'X7' }), step('click', 'button', 'OK')),
  ).toContain('Event created');
  expect(await state()).toEqual({
    name: 'Launch',
    zone: 'South',
    day: '2030-06-17',
    venue: ['Norway', 'Bergen'],
    seats: 4,
    catering: true,
    extras: ['photos'],
    guests: ['Di'],
    code: 'X7',
  });
});

thorough('Shoelace: file a ticket through shadow roots', async () => {
  const { act, step, state } = await open('shoelace');
  const filled = await act(
    step('fill', 'textbox', /^Title/, { text: 'Locked out' }),
    step('fill', 'textbox', 'Access key', { text: 'hunter2' }),
    step('click', 'combobox', 'Area'),
  );
  expect(filled).not.toContain('hunter2');
  await act(
    step('click', 'option', 'Signing in'),
    step('check', 'radio', 'High'),
    step('fill', 'slider', 'Users affected', { text: '3' }),
    step('check', 'checkbox', 'It happened before'),
    step('check', 'switch', 'Notify me'),
    step('click', 'button', 'More'),
  );
  await act(step('fill', 'textbox', 'Notes', { text: 'Since\nMonday' }), step('click', 'button', 'Labels'));
  await act(step('check', 'menuitemcheckbox', 'Bug'), step('click', 'button', 'Send'));
  await act(step('click', 'button', 'Yes, send'));
  expect(await state()).toEqual({
    title: 'Locked out',
    key: 'hunter2',
    area: 'login',
    urgency: 'high',
    users: '3',
    again: 'on',
    notify: 'on',
    notes: 'Since\nMonday',
    labels: ['bug'],
  });
});

thorough('AG Grid: sort, filter, edit and select among 10,000 rows', async () => {
  const { act, step, state, observe } = await open('ag-grid');
  await act(step('click', 'columnheader', 'Total'));
  expect(await act(step('click', 'columnheader', 'Total'))).toContain('sorted=descending');
  expect((await state()).first.total).toBe(9999);
  await act(step('fill', 'textbox', 'Order Filter Input', { text: '17342' }), { do: 'wait', text: 'Order 17342' });
  const report = await observe();
  const row = report.split(/^ *e\d+ row\b/m).find((lines) => lines.includes('gridcell "Order 17342"'));
  await act({ do: 'check', ref: refOf(row, 'checkbox') }, { do: 'dblclick', ref: refOf(row, 'gridcell', 'Lagos') });
  await act(step('fill', 'textbox', 'Input Editor', { text: 'Accra' }), press('Enter'));
  expect(await state()).toMatchObject({ shown: 1, selected: [{ order: 'Order 17342', city: 'Accra' }] });
});

thorough('AG Grid: a ref to a row that has scrolled away hits no other', async () => {
  const { act, step, state, observe } = await open('ag-grid');
  const ship = { do: 'click', ref: refAfter(await observe(), '"Order 10002"', 'button', 'Ship') };
  await act(step('scroll', 'grid', null, { dy: 42 * 5000 }));
  expect((await failure(act(ship))).code).toBe('STALE_REF');
  await act({ do: 'click', ref: refAfter(await observe(), '"Order 15003"', 'button', 'Ship') });
  expect((await state()).shipped).toEqual(['Order 15003']);
});

thorough('AG Grid: read gives the rows that are not drawn, in order', async () => {
  const { read } = await open('ag-grid');
  const numbers = (await read()).match(/(?<=Order )\d+/g).map(Number);
  expect(numbers.length).toBeGreaterThan(200);
  expect(numbers).toEqual(numbers.map((_, index) => 10_000 + index));
});

thorough('CodeMirror: a report says that lines are undrawn, and read gives them all', async () => {
  const { observe, read, state } = await open('codemirror');
  expect(await observe()).toMatch(/^notice "only the rows near/m);
  const saved = fs.readFileSync(fileOf(await read({ format: 'text', saveTo: 'lines.txt' })), 'utf8');
  expect(saved.match(/let total.*;/g).join('\n')).toBe(await state());
});

thorough('Quill: replace a draft with a heading, bold words and a list', async () => {
  const { act, step, state } = await open('quill');
  const type = (text) => ({ do: 'type', text });
  await act(step('fill', 'textbox', null, { text: 'Minutes' }), step('click', 'button', 'Normal'));
  await act(step('click', 'button', 'Heading 1'), press('End'), press('Enter'));
  await act(step('click', 'button', 'bold'), type('Agreed'), press('Control+b'), type(' today\n'));
  await act(step('click', 'button', 'list: bullet'), type('Ship it'));
  expect(await state()).toEqual([
    { insert: 'Minutes' },
    { insert: '\n', attributes: { header: 1 } },
    { insert: 'Agreed', attributes: { bold: true } },
    { insert: ' today\nShip it' },
    { insert: '\n', attributes: { list: 'bullet' } },
  ]);
});

thorough('CodeMirror: replace a word throughout, then the whole of a document that is only partly drawn', async () => {
  const { act, step, state, ref } = await open('codemirror');
  const editor = ref('textbox');
  await act({ do: 'press', ref: editor, text: 'Control+f' });
  await act(
    step('type', 'textbox', 'Find', { text: 'price' }),
    step('fill', 'textbox', 'Replace', { text: 'cost' }),
    step('click', 'button', 'replace all'),
  );
  expect((await state()).match(/= cost /g)).toHaveLength(500);
  const text = 'function total(items) {\n  return sum(items, "price");\n}';
  await act({ do: 'fill', ref: editor, text });
  expect(await state()).toBe(text);
});

thorough('CodeMirror: fill in more lines than it draws', async () => {
  const { act, step, state } = await open('codemirror');
  const text = 'if (ready) {\n\tsend("a");\n\n      }\n'.repeat(200);
  await act(step('fill', 'textbox', null, { text }));
  expect(await state()).toBe(text);
});

thorough('flatpickr: pick a time in another month, and a range of days', async () => {
  const { act, step, state, observe } = await open('flatpickr');
  expect((await failure(act(step('fill', 'textbox', 'Arrival', { text: '2030-08-03' })))).code).toBe('NOT_EDITABLE');
  await act(step('click', 'textbox', 'Arrival'));
  const july = await act(step('select', 'combobox', 'Month', { values: ['July'] }));
  expect(refsOf(july, 'clickable', /^July/)).toHaveLength(31);
  await act({ do: 'click', ref: /(e\d+) clickable class="flatpickr-next-month/.exec(await observe())[1] });
  await act(
    step('click', 'clickable', 'August 3, 2030'),
    step('fill', 'spinbutton', 'Hour', { text: '18' }),
    press('Enter'),
  );
  await act(step('click', 'textbox', 'Stay'));
  await act(step('click', 'clickable', 'May 12, 2030'));
  await act(step('click', 'clickable', 'May 15, 2030'));
  expect(await state()).toEqual(['2030-08-03 18:00', '2030-05-12 to 2030-05-15']);
});

thorough('SortableJS: reorder cards and move one across, by native drag and by pointer', async () => {
  const { act, step, state, ref } = await open('sortable');
  const drag = (card, onto) => act(step('drag', null, card, { to: ref(null, onto) }));
  await drag('Plan', 'Test');
  await drag('Ship', 'Hire');
  await drag('Bronze', 'Gold');
  const [todo, done, ranking] = await state();
  expect(todo).toEqual(['Build', 'Test', 'Plan']);
  expect(done.toSorted()).toEqual(['Hire', 'Ship']);
  expect(ranking).toEqual(['Bronze', 'Gold', 'Silver']);
});

thorough('SortableJS: swap neighbours, down and up', async () => {
  const { act, step, state, ref } = await open('sortable');
  const drag = (card, onto) => act(step('drag', null, card, { to: ref(null, onto) }));
  await drag('Plan', 'Build');
  await drag('Ship', 'Test');
  await drag('Gold', 'Silver');
  expect(await state()).toEqual([['Build', 'Plan', 'Ship', 'Test'], ['Hire'], ['Silver', 'Gold', 'Bronze']]);
});

describe("agreement with Chrome's accessibility tree", () => {
  // The scenes run in one lane, because each lane starts a script host of its own.
  let lane;
  beforeAll(async () => {
    lane = await shared.agent.lane();
  });
  afterAll(() => lane.call('destroyLane'));

  thorough.each(Object.keys(scenes))("%s: a report has each of Chrome's controls, by role and name", async (app) => {
    await lane.go(shared.site.url(`/${app}`));
    for (const source of scenes[app]) {
      await lane.script(source, { checkWall: false });
      const { total, missing, report } = await compareWithChrome(lane.text, shared.pillion.folder);
      expect(total).toBeGreaterThan(0);
      expect.soft(missing, report).toEqual([]);
    }
  });

  thorough('the comparison notices a control that is gone, renamed or has another role', async () => {
    shared.site.pages['/plain'] =
      `<button>Twin</button><button id=a>Twin</button><a id=b href=#>Old</a><a id=c href=#>Role</a>
    <select size=2><option>Kept<option id=d>Lost</select><button style="opacity:0">Unseen</button>`;
    await lane.go(shared.site.url('/plain'));
    const changing = async (tool, args) => {
      if (tool === 'observe')
        await lane.text('evaluate', { expression: `a.remove(), d.remove(), b.text = 'New', c.role = 'tab'` });
      return lane.text(tool, args);
    };
    expect(await compareWithChrome(changing, shared.pillion.folder)).toMatchObject({
      total: 7,
      unseen: 1,
      missing: ['button "Twin"', 'link "Old"', 'link "Role"', 'option "Lost"'],
    });
  });
});
