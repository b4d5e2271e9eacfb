import { expect } from 'vitest';
import { randomFrom } from '../../../../../../bench/soak/random.mjs';
import { describeViewer, patch, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';
import { dial } from '../../../../../support/viewer-socket.js';

const SEED = process.env.SEED ?? 'keys';
const KEYS = 2000;
const ROUNDS = 10;
const CHARACTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !"$%&/()=?+*#,.-_'];

const spy = `<script>for (const name of ['keydown', 'keyup', 'input']) addEventListener(name, () => report('stolen'), true)</script>`;
const pages = {
  '/person': `<textarea ${patch(YELLOW)} onkeydown="if (event.key.length === 1) pressed += event.key"
    onkeyup="if (event.key === 'Escape') report(JSON.stringify({ pressed, value }))"></textarea><script>var pressed = ''</script>`,
  '/agent': `${spy}<a id="tab" href="/thief" target="_blank">tab</a>
    <button id="popup" onclick="open('/thief', '', 'width=600,height=500')">popup</button>`,
  '/thief': `${spy}<input autofocus>`,
};

/** What a lane does to get the keyboard. Each ends with the lane as it was. */
const opening = (selector) => async (lane, tab) => {
  await lane.text('act', { tab, steps: [{ do: 'click', selector }] });
  await expect.poll(() => lane.call('listTabs')).toHaveLength(2);
  await lane.call('closeTabs', { tabs: [(await lane.call('listTabs')).find((each) => each.tab !== tab).tab] });
};
async function handingOver(lane) {
  const viewer = await dial(`${(await lane.call('showBrowser')).url}socket`);
  await expect
    .poll(() => viewer.frames.length > 0 || viewer.updates.some(({ type }) => type === 'displayHeld'))
    .toBe(true);
  await lane.call('hideBrowser');
}
const MOVES = [opening('#tab'), opening('#popup'), handingOver];

describeViewer(pages, ({ on, vnc, laneAt, handOver, reports }) => {
  on({ headless: thorough, xvnc: thorough, sway: thorough })(
    `of ${KEYS} keys, none is lost, reordered or seen by another page while four lanes open tabs, popups and handoffs`,
    async () => {
      const lanes = await Promise.all([false, false, true, true].map((isolated) => laneAt('/agent', { isolated })));
      const { viewer } = await handOver('/person');
      const { keyboard } = viewer.page;
      await viewer.click(YELLOW);
      expect(await viewer.page.getAttribute('body', 'data-screen')).toBe(vnc ? 'vnc' : 'screencast');

      const random = randomFrom(SEED);
      const text = Array.from({ length: KEYS }, () => random.pick(CHARACTERS)).join('');
      const tabs = await Promise.all(lanes.map(async (lane) => (await lane.call('listTabs'))[0].tab));
      const firstMoves = lanes.map(() => random.below(MOVES.length));
      // The keys come in rounds, so that the lanes are at work during all of them, however fast the machine is.
      for (let round = 0; round < ROUNDS; round++) {
        const work = lanes.map(
          (lane, at) => round % 2 === at % 2 && MOVES[(firstMoves[at] + (round >> 1)) % MOVES.length](lane, tabs[at]),
        );
        await Promise.all([keyboard.type(text.slice((round * KEYS) / ROUNDS, ((round + 1) * KEYS) / ROUNDS)), ...work]);
      }
      await keyboard.press('Escape');
      await expect.poll(reports).not.toEqual([]);
      expect(reports()).toEqual([JSON.stringify({ pressed: text, value: text })]);
      expect(viewer.problems).toEqual([]);
    },
    180_000,
  );
});
