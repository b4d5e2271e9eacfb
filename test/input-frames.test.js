import { expect, test } from 'vitest';
import { NOTING, openNoting } from './support/input.js';
import { sharePillion } from './support/shared.js';

const shared = sharePillion({});

test.each([
  ['fill', 'textbox', { text: 'ab' }, 'ab'],
  ['type', 'textbox', { text: 'a' }, 'a'],
  ['press', 'textbox', { text: 'b' }, 'b'],
  ['select', 'combobox', { values: ['two'] }, 'two'],
])('%s reaches a frame of another site that has never had the focus', async (verb, role, fields, wanted) => {
  const { pages, url } = shared.site;
  const frame = (path, host) => `<iframe src="${url(path, host)}"></iframe>`;
  pages['/middle'] = frame('/inner', '127.0.0.1');
  pages['/inner'] = frame('/form', 'localhost');
  pages['/form'] = `${NOTING}<form oninput="note(event.target.value)"><input><select><option>one<option>two</select>`;
  const page = await openNoting(shared, frame('/middle', 'localhost'));
  await page.act({ do: verb, ref: page.ref(role), ...fields });
  await expect.poll(page.notes).toEqual([wanted]);
});
