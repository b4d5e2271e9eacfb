import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { bareScreencast, bareVnc } from './bare-screens.mjs';
import { median, ms } from './timing.mjs';

const PRESSES = 60;
const WARM_UP = 10;
/** This leaves the viewer a picture of about the screen's usual size. */
const WINDOW = { width: 1690, height: 940 };
const LAMP = `<div id="lamp" style="position: fixed; inset: 0 auto auto 0; width: 300px; height: 300px; background: #e00"></div>
  <script>let lit; onkeydown = () => { lamp.style.background = (lit = !lit) ? '#00e' : '#e00' }</script>`;

/** From a key press in the viewer to the changed pixels there, beside a bare page that does only that. */
export const viewerVnc = (fixture) => measure(fixture, process.env.PILLION_DISPLAY === 'sway' ? 'sway' : 'xvnc', 50);
export const viewerScreencast = (fixture) => measure(fixture, 'headless', 80);

async function measure(fixture, display, mostMs) {
  fixture.site.pages['/'] += LAMP;
  const lane = await (await fixture.connect({ PILLION_DISPLAY: display, PILLION_PRESENTER: 'web' })).openLane();
  const person = await fixture.directPage();
  await person.setViewportSize(WINDOW);
  const { url } = JSON.parse(await lane.call('showBrowser'));
  const viewer = await timeKeys(person, url);

  const castPage = display === 'headless' && (await fixture.directPage());
  const bare = await (castPage
    ? bareScreencast(castPage)
    : bareVnc(path.join(fixture.folder, 'state', 'run', 'vnc.sock')));
  // These sockets request no frames. They keep the handoff and the VNC server open after the viewer has left.
  const held = (castPage ? [] : ['socket', 'vnc']).map((name) => new WebSocket(url.replace('http', 'ws') + name));
  await Promise.all(held.map((socket) => once(socket, 'open')));
  const baseline = await timeKeys(person, bare.url).finally(bare.close);
  for (const socket of held) socket.terminate();

  const value = `${ms(viewer)} (bare: ${ms(baseline)})`;
  const met = viewer <= Math.max(mostMs, 2 * baseline);
  return [{ name: `key to pixels on ${display}`, value, target: `at most ${mostMs} ms, or 2x bare`, met }];
}

async function timeKeys(page, url) {
  await page.goto(url);
  await page.evaluate(watchLamp);
  await page.waitForFunction(() => lamp());
  await page.mouse.click(800, 330);
  const times = [];
  for (let press = 0; press < WARM_UP + PRESSES; press++) {
    // A person's keys fall anywhere between two frames.
    await sleep(60 + ((press * 7) % 17));
    await page.keyboard.press('a');
    times.push(await page.evaluate(() => window.changed));
    if (times.filter((time) => time === Infinity).length > 3) throw new Error(`keys change no pixels at ${url}`);
  }
  return median(times.slice(WARM_UP));
}

/** Runs in the person's page. */
function watchLamp() {
  window.lamp = () => {
    const [red, green, blue] =
      document.querySelector('canvas')?.getContext('2d').getImageData(100, 200, 1, 1).data ?? [];
    return green < 60 && ((red > 180 && 'red') || (blue > 180 && 'blue'));
  };
  const time = async ({ timeStamp }) => {
    const before = lamp();
    while ([before, false].includes(lamp())) {
      if (performance.now() - timeStamp > 2000) return Infinity;
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - timeStamp;
  };
  addEventListener('keydown', (event) => (window.changed = time(event)), true);
}
