import { expect } from 'vitest';
import { BLUE, field, patch, RED, YELLOW } from '../support/handoffs.js';

export const pages = {
  '/busy': `<body bgcolor="${RED}" onkeydown="tell('stolen')">
    <button id="popup" onclick="window.child = open('/intruder', '', 'width=600,height=500')">a</button>
    <a id="tab" href="/intruder" target="_blank">b</a>
    <button id="focus" onclick="child.focus()">c</button>
    <button id="full" onclick="document.body.requestFullscreen()">d</button>
    <select id="list"><option>one<option>two</select><p id="menu">f</p>
    <button id="alert" onclick="alert('Look')">e</button>`,
  '/intruder': `<body bgcolor="${RED}" onkeydown="tell('stolen')"><input autofocus ${patch(RED)}>`,
  '/one': field(YELLOW),
  '/two': field(BLUE),
};

export function declare({ on, vnc, rig, handOver, lastTold }) {
  on('xvnc')(
    "other agents' tabs, popups, windows and dialogs take neither the person's view nor their keys",
    async () => {
      const early = await rig.laneAt('/busy', { isolated: true });
      const { viewer } = await handOver('/one');
      await viewer.click(YELLOW);
      let typed = '';
      const carriesOn = async (word) => {
        await viewer.page.keyboard.type(word);
        typed += word;
        await lastTold().toBe(typed);
        await viewer.find(YELLOW);
      };

      // Its window is not new, so nothing warns of this click.
      await early.text('act', { steps: [{ do: 'click', selector: '#menu' }] });
      await carriesOn('click ');
      for (const isolated of vnc ? [false, true] : [false]) {
        const other = await rig.laneAt('/busy', { isolated });
        const [{ tab }] = await other.call('listTabs');
        await carriesOn('lane ');
        for (const name of isolated ? ['menu', 'popup', 'focus', 'full'] : ['list', 'popup', 'tab', 'alert']) {
          await other.text('act', {
            tab,
            steps: [{ do: name === 'menu' ? 'rightclick' : 'click', selector: `#${name}` }],
          });
          await carriesOn(`${name} `);
        }
        await other.call('destroyLane');
        await carriesOn('gone ');
      }
      expect(rig.told).not.toContain('stolen');
      await expect.poll(() => viewer.shows(RED)).toBe(false);
      expect(await viewer.origin()).toBe(rig.site.url(''));
    },
  );

  if (vnc)
    on('sway')('a display that gives no picture gives way to a screencast', async () => {
      const { viewer } = await handOver('/one');
      await viewer.page.routeWebSocket(/vnc$/, () => {});
      await viewer.page.clock.install();
      await viewer.page.reload();
      await viewer.sees('Opening the browser');
      await viewer.page.clock.runFor(15_000);
      await viewer.page.locator('[data-screen=screencast]').waitFor();
      await viewer.find(YELLOW);
    });

  on('xvnc')('two handoffs at once each show, and type into, their own lane', async () => {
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
      await lastTold().toBe(word);
    }
    for (const { viewer } of [first, second]) await viewer.finish();
    const typed = ({ lane }) => rig.value(lane, 'document.querySelector("textarea").value');
    expect(await Promise.all([first, second].map(typed))).toEqual(['one', 'two']);
  });
}
