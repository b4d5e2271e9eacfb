import { expect, test } from 'vitest';
import { BLUE, describeViewer, field, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const pages = {
  '/busy': `<body bgcolor="${RED}" onkeydown="report('stolen')">
    <button id="popup" onclick="window.child = open('/intruder', '', 'width=600,height=500')">a</button>
    <a id="tab" href="/intruder" target="_blank">b</a>
    <button id="focus" onclick="child.focus()">c</button>
    <button id="full" onclick="document.body.requestFullscreen()">d</button>
    <select id="list"><option>one<option>two</select><p id="menu">f</p>
    <button id="alert" onclick="alert('Look')">e</button>`,
  '/intruder': `<body bgcolor="${RED}" onkeydown="report('stolen')"><input autofocus ${patch(RED)}>`,
  '/one': field(YELLOW),
  '/two': field(BLUE),
};

describeViewer(pages, ({ on, onVnc, shared, laneAt, handOver, value, reports, lastReport }) => {
  /** Hands over a field. Gives a function that types one more word, and checks that the person still has the page. */
  async function startTyping() {
    const { viewer } = await handOver('/one');
    await viewer.click(YELLOW);
    let typed = '';
    return async (word) => {
      await viewer.page.keyboard.type(`${word} `);
      typed += `${word} `;
      await lastReport().toBe(typed);
      await viewer.find(YELLOW);
      expect(reports()).not.toContain('stolen');
      await expect.poll(() => viewer.shows(RED)).toBe(false);
      expect(await viewer.origin()).toBe(shared.site.url(''));
    };
  }

  /** Another lane opens, presses each of the named controls, and ends, while the person types between its steps. */
  async function typeBeside(options, controls) {
    const typeOn = await startTyping();
    const other = await laneAt('/busy', options);
    const [{ tab }] = await other.call('listTabs');
    await typeOn('lane');
    for (const id of controls) {
      await other.text('act', { tab, steps: [{ do: id === 'menu' ? 'rightclick' : 'click', selector: `#${id}` }] });
      await typeOn(id);
    }
    await other.call('destroyLane');
    await typeOn('gone');
  }

  on({ xvnc: test })("a click in an isolated lane's open window takes neither the view nor the keys", async () => {
    // Its window is not new, so no event warns that it will come to the front.
    const early = await laneAt('/busy', { isolated: true });
    const typeOn = await startTyping();
    await early.text('act', { steps: [{ do: 'click', selector: '#menu' }] });
    await typeOn('click');
  });

  on({ xvnc: thorough })("another lane's lists, popups, tabs and dialogs take neither the view nor the keys", () =>
    typeBeside({}, ['list', 'popup', 'tab', 'alert']),
  );

  onVnc({ xvnc: thorough })("an isolated lane's menus, popups and full screen take neither the view nor the keys", () =>
    typeBeside({ isolated: true }, ['menu', 'popup', 'focus', 'full']),
  );

  on({ xvnc: thorough })('two handoffs at once each show, and type into, their own lane', async () => {
    const first = await handOver('/one');
    await first.viewer.find(YELLOW);
    const second = await handOver('/two');
    await first.viewer.page.locator('[data-screen=screencast]').waitFor();

    for (const [{ viewer }, colour, word] of [
      [first, YELLOW, 'one'],
      [second, BLUE, 'two'],
    ]) {
      await viewer.click(colour);
      await viewer.page.keyboard.type(word);
      await lastReport().toBe(word);
    }
    for (const { viewer } of [first, second]) await viewer.finish();
    const typed = ({ lane }) => value(lane, 'document.querySelector("textarea").value');
    expect(await Promise.all([first, second].map(typed))).toEqual(['one', 'two']);
  });
});
