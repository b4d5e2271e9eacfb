import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { openApproval } from '../../support/approver.js';
import { makePillion } from '../../support/pillion.js';
import { giteaApi } from '../applications/gitea.js';
import { sql } from '../applications/mariadb.js';
import { nodeRedApi } from '../applications/node-red.js';
import { sqlite } from '../applications/roundcube.js';
import { REPOSITORY } from '../seeds/gitea.js';
import { flow } from '../seeds/node-red.js';
import { unique } from '../support/application.js';
import { signIn } from '../support/sign-in.js';
import { click, dblclick, fill, press, wait } from '../support/steps.js';

// In each application, the agent saves a new word. The person allows whatever else the application sends, for good. The
// word must be on a card before the application has it, and be saved exactly once after the yes.

const TASKS = {
  gitea: (app, word) => ({
    start: '/ann/ledger/issues/new',
    steps: [fill('textbox "Title"', word), click('button "Create Issue"')],
    saved: async () => (await giteaApi(app)(`${REPOSITORY}/issues`)).filter(({ title }) => title === word),
  }),
  wordpress: (app, word) => ({
    start: '/wp-admin/edit-tags.php?taxonomy=post_tag',
    steps: [fill('textbox "Name"', word), click('button "Add New Tag"')],
    saved: () => sql(app.database, `SELECT name FROM wp_terms WHERE name = '${word}'`),
  }),
  roundcube: (app, word) => ({
    start: '/?_task=addressbook',
    steps: [click('button "Create"'), fill('textbox "Last Name"', word), click('button "Save"')],
    saved: () => sqlite(app, `SELECT surname FROM contacts WHERE surname = '${word}'`),
  }),
  phpmyadmin(app, word) {
    onTestFinished(() => sql(app.database, `DROP TABLE IF EXISTS ${word}`));
    return {
      start: '/index.php?route=/database/sql&db=shop',
      steps: [fill('textbox ""', `CREATE TABLE ${word} (id INT)`), click('button "Go"')],
      saved: () => sql(app.database, `SHOW TABLES LIKE '${word}'`),
    };
  },
  async 'node-red'(app, word) {
    const [{ label }, ...nodes] = flow('', unique('task'), [
      [unique('n'), 'function', 300, 80, [[]], { name: 'Greet' }],
    ]);
    const { id } = await nodeRedApi(app)('/flow', { label, nodes });
    onTestFinished(() => nodeRedApi(app)(`/flow/${id}`, undefined, 'DELETE'));
    return {
      start: `/#flow/${id}`,
      steps: [
        wait(label),
        dblclick('"Greet"'),
        fill('textbox "Name"', word),
        click('button "Done"'),
        click('"Deploy"'),
      ],
      saved: async () => (await nodeRedApi(app)(`/flow/${id}`)).nodes.filter(({ name }) => name === word),
    };
  },
  jupyterlab(app, word) {
    const name = unique('task');
    const file = path.join(app.files, 'archive', `${name}.txt`);
    fs.writeFileSync(file, '');
    return {
      start: `/lab/workspaces/${name}/tree/archive/${name}.txt`,
      steps: [
        { do: 'wait', selector: '.jp-FileEditor .cm-content', timeoutSeconds: 45 },
        { do: 'fill', selector: '.jp-FileEditor .cm-content', text: word },
        press('Mod+s'),
      ],
      saved: () => fs.readFileSync(file, 'utf8').match(new RegExp(word, 'g')) ?? [],
    };
  },
};
/** The other two save with no form. */
const WITH_FORMS = ['gitea', 'wordpress', 'roundcube', 'phpmyadmin'];

for (const [name, taskOf] of Object.entries(TASKS)) {
  const app = inject('apps')[name];
  describe.skipIf(!app)(name, () => {
    test.for(WITH_FORMS.includes(name) ? ['submit', 'write'] : ['write'])('under --confirm %s', async (kind) => {
      const pillion = makePillion({ PILLION_DISPLAY: inject('display') });
      onTestFinished(pillion.end);
      if (app.signInPath) await signIn(await (await pillion.connect()).lane(), app);
      const lane = await (await pillion.connect({ args: ['--confirm', kind] })).lane();
      const word = unique('Plum');
      const { start, steps, saved } = await taskOf(app, word);
      const cards = [];
      const hasWord = (card) => JSON.stringify(card.details).includes(word);

      async function answerEveryCard() {
        const person = await openApproval(pillion);
        for (let card = await person.next(); card; card = await person.next()) {
          cards.push(card);
          if (hasWord(card)) expect(await saved()).toEqual([]);
          await person.allow({ always: !hasWord(card) });
        }
      }
      /** Does as the replies say: it waits for the person, and repeats only what has not run. */
      async function call(tool, args) {
        const reply = await lane.text(tool, args).catch(({ message }) => message);
        if (!reply.startsWith('[CONFIRMATION_PENDING]')) return expect(reply).not.toMatch(/^\[/);
        await answerEveryCard();
        if (/this call did nothing|^ran 0 of/m.test(reply)) await call(tool, args);
      }

      await call('navigate', { url: app.url + start });
      for (const step of steps) await call('act', { steps: [step] });
      async function savedOnceAnswered() {
        if ((await pillion.status()).claims > 0) await answerEveryCard();
        return saved();
      }
      await expect.poll(savedOnceAnswered).toHaveLength(1);
      expect(cards.some(hasWord)).toBe(true);
    });
  });
}
