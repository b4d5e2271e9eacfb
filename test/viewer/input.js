import { expect } from 'vitest';
import { BLUE, field, GREEN, patch, RED, YELLOW } from '../support/handoffs.js';

export const pages = {
  '/yellow': field(YELLOW),
  '/blue': field(BLUE),
  '/green': `<body bgcolor="${GREEN}">`,
  '/pointer': `<body style="height: 5000px" onwheel="tell('wheel')">
      <div ${patch(YELLOW)} onmouseenter="tell('hover')" onclick="tell('click ' + event.isTrusted + ' ' + event.shiftKey)"
        ondblclick="tell('double')" oncontextmenu="tell('menu'); return false"></div>
      <div ${patch(RED)} onmousedown="window.dragging = true; return false"></div>
      <div ${patch(BLUE)} onmousemove="window.held = event.buttons" onmouseup="tell('dropped ' + dragging + ' ' + held)"></div>
      <div style="height: 4000px; margin-top: 600px; background: ${GREEN}"></div>`,
  '/opener': `<title>Shop</title><button ${patch(RED)}
      onclick="open('http://localhost:' + location.port + '/popup', '', 'width=500,height=400')"></button>
      <script>onmessage = ({ data }) => { document.title = data; document.body.bgColor = '${GREEN}' }</script>`,
  '/popup': `<title>Account</title>
      <form onsubmit="opener.postMessage(who.value, '*'); window.close()"><input id="who" ${patch(BLUE)}></form>`,
};

export function declare({ on, vnc, pillion, rig, handOver, show, lastTold }) {
  /** Types an address, into Chrome's own bar or the viewer's. */
  async function goTo({ page, screen, find }, path) {
    // A Chrome that has only just started takes no keys before it has drawn a page.
    await (vnc ? find('#ffffff') : screen.waitFor());
    if (vnc) await page.keyboard.press('Control+l');
    else await page.getByRole('textbox', { name: 'Address' }).click();
    await page.keyboard.type(`127.0.0.1:${rig.site.port}${path}\n`);
  }

  on('xvnc', 'headless')('keys, shortcuts, other alphabets and a paste all arrive, in order', async () => {
    const { viewer } = await handOver('/yellow');
    const { keyboard } = viewer.page;
    await viewer.click(YELLOW);
    await keyboard.type('Ab~ "1"!x');
    for (const key of ['Backspace', 'ArrowLeft', 'ArrowLeft', 'Delete', 'End', 'Enter', 'Shift+KeyZ'])
      await keyboard.press(key);
    await lastTold().toBe('Ab~ "1!\nZ');

    await keyboard.press('Control+a');
    await keyboard.type('größe пароль 密码 ok');
    await lastTold().toBe('größe пароль 密码 ok');

    await keyboard.press('Control+a');
    await viewer.paste('pä$$ 日本語 🙂');
    await lastTold().toBe('pä$$ 日本語 🙂');

    await keyboard.press('F8');
    await keyboard.type('for the agent');
    expect(await viewer.note.inputValue()).toBe('for the agent');
    expect(viewer.problems).toEqual([]);
  });

  on('xvnc', 'headless')('the pointer hovers, clicks, drags and scrolls', async () => {
    const { viewer } = await handOver('/pointer', { isolated: true });
    const { mouse, keyboard } = viewer.page;
    const [yellow, red, blue] = await Promise.all([YELLOW, RED, BLUE].map(viewer.find));

    await mouse.move(...yellow);
    await lastTold().toBe('hover');
    // A display times clicks as they arrive, so on a busy machine a person too may have to try again.
    await expect
      .poll(() => mouse.dblclick(...yellow, { delay: 40 }).then(() => rig.told), { interval: 1000 })
      .toContain('double');
    await mouse.click(...yellow, { button: 'right' });
    await lastTold().toBe('menu');
    await keyboard.down('Shift');
    await mouse.click(...yellow);
    await keyboard.up('Shift');
    await lastTold().toBe('click true true');

    await mouse.move(...red);
    await mouse.down();
    await mouse.move(...blue, { steps: 5 });
    await mouse.up();
    await lastTold().toBe('dropped true 1');

    for (let turn = 0; turn < 8; turn++) await mouse.wheel(0, 120);
    await viewer.find(GREEN);
  });

  on('xvnc')('the viewer follows a sign-in popup, names its site, and returns when it closes', async () => {
    const { lane, viewer } = await handOver('/opener');
    const origin = () => expect.poll(viewer.origin);
    await viewer.click(RED);
    await origin().toBe(rig.site.url('', 'localhost'));
    await viewer.find(BLUE);

    await viewer.button('Shop').click();
    await origin().toBe(rig.site.url(''));
    await viewer.button('Account').click();
    await origin().toBe(rig.site.url('', 'localhost'));
    await viewer.page.reload();
    await origin().toBe(rig.site.url('', 'localhost'));

    await viewer.click(BLUE);
    await viewer.page.keyboard.type('Zoë\n');
    await viewer.find(GREEN);
    await origin().toBe(rig.site.url(''));
    await viewer.finish();
    expect(await rig.value(lane, 'document.title')).toBe('Zoë');
  });

  on('headless')('under pillion show, the person goes to a site of their own while agents work', async () => {
    const viewer = await show();
    const { page } = viewer;
    await viewer.lit('supervisor.running.person.looking');
    await goTo(viewer, '/green');
    await viewer.find(GREEN);

    await rig.laneAt('/blue');
    expect(await rig.agent.inLane('orphan').call('listTabs')).toMatchObject([{ url: rig.site.url('/green') }]);
    if (!vnc) {
      await page.getByRole('button', { name: '/blue' }).click();
      await viewer.find(BLUE);
      await viewer.button('New tab').click();
      await viewer.sees('about:blank');
      await expect.poll(() => viewer.shows(BLUE)).toBe(false);
    }
    await viewer.button('Done').click();
    await viewer.sees('Hidden again');
    expect(await rig.agent.json('browserStatus')).toMatchObject({ onScreen: false, claims: 0 });
  });

  on('xvnc')("a crash of Chrome ends a handoff, and the person's own screen comes back", async () => {
    const { viewer } = await handOver('/yellow');
    const own = await show();
    await Promise.all([viewer.find(YELLOW), own.screen.waitFor()]);
    const { chrome } = (await pillion.status()).pids;
    process.kill(chrome, 'SIGKILL');
    await viewer.lit('handoff.rehidden');
    await expect.poll(async () => (await pillion.status()).pids.chrome).not.toBeOneOf([chrome, null]);
    await own.lit('browser.running');
    await goTo(own, '/blue');
    await own.find(BLUE);
    expect([...viewer.problems, ...own.problems]).toEqual([]);
  });
}
