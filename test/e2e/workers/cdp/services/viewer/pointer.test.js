import { expect, test } from 'vitest';
import { BLUE, describeViewer, GREEN, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const pages = {
  '/': `<body style="height: 5000px">
    <div ${patch(YELLOW)} onmouseenter="report('hover')" onclick="report('click ' + event.isTrusted + ' ' + event.shiftKey)"
      ondblclick="report('double')" oncontextmenu="report('menu'); return false"></div>
    <div ${patch(RED)} onmousedown="window.dragging = true; return false"></div>
    <div ${patch(BLUE)} onmousemove="window.held = event.buttons" onmouseup="report('released ' + dragging + ' ' + held)"></div>
    <div style="height: 4000px; margin-top: 600px; background: ${GREEN}"></div>`,
  '/cards': `<div draggable="true" ${patch(RED)} ondragstart="event.dataTransfer.setData('text', 'card')"></div>
    <div ${patch(BLUE)} ondragover="window.over ??= report('over'); return false" ondrop="report(event.dataTransfer.getData('text')); return false"></div>`,
};

describeViewer(pages, ({ on, onVnc, onScreencast, shared, handOver, reports, lastReport }) => {
  const onBoth = on({ headless: thorough, xvnc: thorough });

  on({ headless: test, xvnc: thorough })('the page sees a hover, each button and the held modifier', async () => {
    const { viewer } = await handOver('/', { isolated: true });
    const { mouse, keyboard } = viewer.page;
    const yellow = await viewer.find(YELLOW);
    await mouse.move(...yellow);
    await lastReport().toBe('hover');
    await mouse.click(...yellow, { button: 'right' });
    await lastReport().toBe('menu');
    await keyboard.down('Shift');
    await mouse.click(...yellow);
    await keyboard.up('Shift');
    await lastReport().toBe('click true true');
  });

  onBoth('a button stays held while the pointer moves', async () => {
    const { viewer } = await handOver('/');
    const { mouse } = viewer.page;
    const [red, blue] = await Promise.all([RED, BLUE].map(viewer.find));
    await mouse.move(...red);
    await mouse.down();
    await mouse.move(...blue, { steps: 5 });
    await mouse.up();
    await lastReport().toBe('released true 1');
  });

  onBoth('the wheel scrolls the page', async () => {
    const { viewer } = await handOver('/');
    await viewer.page.mouse.move(...(await viewer.find(BLUE)));
    for (let turn = 0; turn < 8; turn++) await viewer.page.mouse.wheel(0, 120);
    await viewer.find(GREEN);
  });

  onBoth('a double click counts, even if both clicks arrive at once', async () => {
    const { viewer } = await handOver('/');
    const yellow = await viewer.find(YELLOW);
    const { supervisor } = (await shared.pillion.status()).pids;
    // While the supervisor is stopped the clicks queue up in its socket, as they do on a congested network.
    process.kill(supervisor, 'SIGSTOP');
    await viewer.page.mouse.dblclick(...yellow).finally(() => process.kill(supervisor, 'SIGCONT'));
    await expect.poll(reports).toContain('double');
  });

  onScreencast({ headless: thorough })('an element is dragged and dropped, however quickly', async () => {
    const { viewer } = await handOver('/cards');
    const [from, to] = [await viewer.find(RED), await viewer.find(BLUE)];
    // Playwright's mouse pauses before a move with a button held, to watch for a drag of its own.
    const session = await viewer.page.context().newCDPSession(viewer.page);
    const send = (type, [x, y]) =>
      session.send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
    await viewer.page.mouse.move(...from);
    await Promise.all([send('mousePressed', from), send('mouseMoved', to), send('mouseReleased', to)]);
    await lastReport().toBe('card');
  });

  onVnc({})("an element is dragged and dropped with the display's own pointer", async () => {
    const { viewer } = await handOver('/cards');
    const { mouse } = viewer.page;
    const [from, [x, y]] = [await viewer.find(RED), await viewer.find(BLUE)];
    await mouse.move(...from);
    await mouse.down();
    // A native drag finds its target only through moves made after it has begun, and no event says when that is.
    let step = 0;
    await expect.poll(() => mouse.move(x + (step++ % 9), y, { steps: 2 }).then(reports)).toContain('over');
    // Chrome accepts a drop according to the answer that it had from the page at the last move.
    await mouse.move(x - 5, y, { steps: 2 });
    await mouse.up();
    await lastReport().toBe('card');
  });
});
