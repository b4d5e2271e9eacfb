import { expect, test } from 'vitest';
import { BLUE, describeViewer, field, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

/** The colour by which Chrome's own dialog shows in a VNC picture. */
const DIALOG_BUTTON = '#0c53c5';

const pages = {
  '/busy': `<body bgcolor="${RED}" onkeydown="report('stolen')">
    <button id="popup" onclick="window.child = open('/intruder', '', 'width=600,height=500')">a</button>
    <a id="tab" href="/intruder" target="_blank">b</a>
    <button id="focus" onclick="child.focus()">c</button>
    <button id="full" onclick="document.body.requestFullscreen()">d</button>
    <select id="list"><option>one<option>two</select><p id="menu">f</p>
    <button id="alert" onclick="alert('Look')">e</button>`,
  '/intruder': `<body bgcolor="${RED}" onkeydown="report('stolen')"><input autofocus ${patch(RED)}>`,
  '/later': `<script>new EventSource('/go').onerror = ({ target }) => { target.close(); alert('Look') }</script>`,
  '/prompt': `<button ${patch(YELLOW)} onclick="report(prompt('Code?'))"></button>`,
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
      return viewer;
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

  onVnc({ xvnc: thorough })("another lane's click waits while the person types in Chrome's own dialog", async () => {
    const other = await laneAt('/busy');
    const { viewer } = await handOver('/prompt');
    await viewer.click(YELLOW);
    await viewer.find(DIALOG_BUTTON);
    const click = other.act({ do: 'click', selector: '#tab' });
    await viewer.page.keyboard.type('correct horse battery', { delay: 50 });
    expect(await other.call('listTabs')).toHaveLength(1);
    await viewer.page.keyboard.press('Enter');
    await lastReport().toBe('correct horse battery');
    expect(await click).toContain('/intruder');
    await viewer.page.locator('[data-screen=screencast]').waitFor();
  });

  onVnc({ xvnc: thorough })('a lane that only looks, in a window of its own, leaves the viewer its VNC', async () => {
    const other = await laneAt('/busy', { isolated: true });
    const typeOn = await startTyping();
    await other.open(shared.site.url('/busy'));
    await other.act({ do: 'hover', selector: '#menu' }, { do: 'scroll', selector: '#menu' });
    await other.text('screenshot');
    expect(await other.evaluate(`document.querySelector('#list').focus(), open('/intruder') === null`)).toBe(true);
    const viewer = await typeOn('looked');
    expect(await viewer.page.getAttribute('body', 'data-screen')).toBe('vnc');
  });

  onVnc({ xvnc: thorough })("a dialog that another lane's page opens by itself takes no key", async () => {
    const go = shared.site.hold('/go');
    await laneAt('/later', { isolated: true });
    const { viewer } = await handOver('/one');
    await viewer.click(YELLOW);
    await viewer.page.keyboard.type('before ');
    (await go).end();
    await viewer.page.keyboard.type('and all the while after', { delay: 20 });
    await lastReport().toBe('before and all the while after');
    await viewer.page.locator('[data-screen=screencast]').waitFor();
  });

  onVnc({ xvnc: thorough })("the person takes Chrome's window back, and other lanes only look meanwhile", async () => {
    const other = await laneAt('/busy');
    const [{ tab }] = await other.call('listTabs');
    const { viewer } = await handOver('/prompt');
    await viewer.find(YELLOW);
    await other.text('act', { tab, steps: [{ do: 'click', selector: '#popup' }] });
    await viewer.button('Chrome’s window').click();
    await viewer.sees('Other agents cannot click or type');
    await viewer.click(YELLOW);
    await viewer.find(DIALOG_BUTTON);
    expect(await viewer.shows(RED)).toBe(false);
    await viewer.page.keyboard.type('4411\n');
    await lastReport().toBe('4411');

    const click = other.text('act', { tab, steps: [{ do: 'click', selector: '#tab' }] });
    await (await laneAt('/two')).text('screenshot');
    expect(await other.call('listTabs')).toHaveLength(2);
    await viewer.button('Chrome’s window').click();
    await click;
    expect(await other.call('listTabs')).toHaveLength(3);
  });

  on({ xvnc: thorough })('a second showBrowser loses none of the keys of the first handoff', async () => {
    const other = await laneAt('/intruder');
    const { viewer } = await handOver('/one');
    await viewer.click(YELLOW);
    const text = 'correct horse battery staple '.repeat(4);
    await Promise.all([viewer.page.keyboard.type(text, { delay: 10 }), other.call('showBrowser')]);
    await lastReport().toBe(text);
    expect(reports()).not.toContain('stolen');
  });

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
