import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BLUE, field, GREEN, patch, RED, YELLOW } from '../support/handoffs.js';

const html = { 'content-type': 'text/html; charset=utf-8' };
const MARKUP = '<b>Größe</b>';
const framed = (path) =>
  `<iframe width="500" height="400"></iframe>
  <script>document.querySelector('iframe').src = 'http://localhost:' + location.port + '${path}'</script>`;
const tellFiles = `<script>var tellFiles = async (how, files) =>
  tell([how, ...await Promise.all([...files].map(async (file) => file.name + '=' + await file.text()))].join(' '))</script>`;

export const pages = {
  '/choices': `<label>Country <select ${patch(YELLOW)} onchange="tell(value)">
      <option>Chile<option disabled>Narnia<option hidden>Atlantis<optgroup label="Asia"><option>Japan<option>Nepal</select></label>
    <input type="date" aria-label="Born" ${patch(BLUE)} onchange="tell(value)">`,
  '/framed-choices': framed('/choices'),
  '/dialogs': `<button ${patch(YELLOW)} onclick="tell(prompt('${MARKUP}', 'offered '.repeat(20)))"></button>
    <button ${patch(RED)} onclick="tell(confirm('Sure?'))"></button>`,
  '/protected'(request, response) {
    const given = Buffer.from(request.headers.authorization?.slice(6) ?? '', 'base64').toString();
    if (given === 'zoë:pä$$') response.writeHead(200, html).end(`<body bgcolor="${GREEN}"><h1>Welcome</h1>`);
    else response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff only"' }).end();
  },
  '/clipboard': `${field(YELLOW)}
    <button ${patch(RED)} onclick="navigator.clipboard.writeText('code 秘密')"></button>
    <input ${patch(BLUE)} onpaste="tell('boxes ' + event.clipboardData.getData('text') + value); return false" oninput="tell('doubled')">`,
  '/upload': `${tellFiles}<button ${patch(YELLOW)} onclick="input.click()"></button>
    <input id="input" type="file" hidden onchange="tellFiles('input', files)">
    <div ${patch(BLUE)} ondragover="return false" ondrop="tellFiles('zone', event.dataTransfer.files); return false"></div>
    <div ${patch(RED)}></div>`,
  '/first': `<script>tell('loaded')</script><a href="/second" ${patch(YELLOW)}></a>`,
  '/second': `<body bgcolor="${BLUE}" onblur="tell('blurred')">`,
  '/cards': `<div draggable="true" ${patch(RED)} ondragstart="event.dataTransfer.setData('text', 'card')"></div>
    <div ${patch(BLUE)} ondragover="window.over ??= tell('over'); return false" ondrop="tell(event.dataTransfer.getData('text')); return false"></div>`,
  '/film': `<button ${patch(YELLOW)} onclick="requestFullscreen()"></button>
    <script>document.onfullscreenchange = () => tell(document.fullscreenElement ? 'full' : 'window')</script>`,
};

export function declare({ on, vnc, pillion, rig, callPerson, handOver, lastTold }) {
  on('xvnc', 'headless')('an option is chosen from a list, in a frame of another site', async () => {
    const { viewer } = await handOver('/framed-choices');
    const { page } = viewer;
    await viewer.click(YELLOW);
    if (vnc) {
      // The list is Chrome's own, and drops keys while it opens. Nothing says when it has, and typing again does no harm.
      const typed = () => page.keyboard.type('J\n').then(() => rig.told);
      return expect.poll(typed, { interval: 500 }).toContain('Japan');
    }
    await viewer.question.waitFor();
    expect(await page.getByRole('option').allTextContents()).toEqual(['Chile', 'Narnia', 'Japan', 'Nepal']);
    await page.getByRole('listbox', { name: 'Country' }).getByRole('option', { name: 'Japan' }).click();
    await lastTold().toBe('Japan');

    await page.keyboard.press('Space');
    await viewer.question.waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await lastTold().toBe('Nepal');

    await viewer.click(BLUE);
    await viewer.field('Born').and(page.locator('input')).fill('1990-02-28');
    await viewer.button('OK').click();
    await lastTold().toBe('1990-02-28');
    expect(viewer.problems).toEqual([]);
  });

  on('xvnc', 'headless')('a dialog is answered, even one that the agent left open', async () => {
    const lane = await rig.laneAt('/dialogs');
    await lane.text('act', { steps: [{ do: 'click', selector: 'button:first-of-type' }] });
    const viewer = await callPerson(lane);
    const { keyboard } = viewer.page;
    // Under VNC the dialog is Chrome's own, and its blue button tells that it is up.
    const asked = () => (vnc ? viewer.find('#0c53c5') : viewer.question.waitFor());
    await asked();
    const { x, y, width } = await viewer.screen.boundingBox();
    const inField = [x + width / 2, y + 136];
    // One that opened while nobody was there need not have the keys.
    if (vnc) await viewer.page.mouse.click(...inField).then(() => keyboard.press('Control+a'));
    else expect(await viewer.question.textContent()).toMatch(new RegExp(`${rig.site.url('')} asks\\s+${MARKUP}`));
    await keyboard.insertText('Zoë 密码');
    // Beside the pointer, which sway draws into the picture.
    if (vnc) await expect.poll(() => viewer.isBlank(inField[0] + 50, inField[1])).toBe(true);
    await viewer.clipboard();
    for (const key of ['Control+a', 'Control+c']) await keyboard.press(key);
    await expect.poll(viewer.clipboard).toBe('Zoë 密码');
    await keyboard.press('Enter');
    await lastTold().toBe('Zoë 密码');

    await viewer.click(RED);
    await asked();
    await keyboard.press('Escape');
    await lastTold().toBe('false');
  });

  on('headless')('HTTP sign-in is asked for, again after a wrong password, and then lasts for the agent', async () => {
    const lane = await rig.lane({ isolated: true });
    await lane.text('navigate', { url: rig.site.url('/protected') }).catch(({ message }) => message);
    const viewer = await callPerson(lane);
    await viewer.sees(`Sign in to ${rig.site.url('')}`);
    await viewer.sees('Staff only');
    await viewer.page.keyboard.type('nobody\n');
    await viewer.sees('was not accepted');
    await viewer.field('Username').fill('zoë');
    await viewer.field('Password').fill('pä$$');
    await viewer.button('Sign in').click();
    await viewer.find(GREEN);
    await viewer.finish();
    expect(await lane.text('navigate', { url: 'reload' })).toContain('Welcome');
  });

  test('text is composed, copied and pasted, and a paste is not left for other lanes', async () => {
    const { viewer } = await handOver('/clipboard');
    const { page } = viewer;
    const ime = await page.context().newCDPSession(page);
    const compose = (text) => ime.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
    await viewer.clipboard();
    await viewer.click(YELLOW);
    for (const [draft, word] of [
      ['にほ', '日本'],
      ['´', 'é'],
    ]) {
      await compose(draft);
      await ime.send('Input.insertText', { text: word });
    }
    await page.keyboard.type('!');
    await lastTold().toBe('日本é!');

    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+c');
    await expect.poll(viewer.clipboard).toBe('日本é!');
    await viewer.click(RED);
    await expect.poll(viewer.clipboard).toBe('code 秘密');

    await viewer.click(BLUE);
    await viewer.paste('123456');
    await lastTold().toBe('boxes 123456');
    await viewer.paste('x'.repeat(20_001));
    await viewer.sees('more than 20,000 characters');

    const other = await rig.laneAt('/clipboard');
    await other.text('act', { steps: [{ do: 'press', selector: 'textarea', text: 'Control+v' }] });
    await lastTold().toBe('code 秘密');
    expect(rig.told).not.toContain('doubled');
  });

  on('xvnc', 'headless')(
    'a file that is chosen or dropped reaches the page, and is kept until the lane ends',
    async () => {
      const { lane, viewer } = await handOver('/upload');
      const { page } = viewer;
      const files = ['Paß 1.txt', 'two.txt'].map((name) => path.join(pillion.folder, name));
      for (const [index, file] of files.entries()) fs.writeFileSync(file, `file${index}`);
      const hand = await page.context().newCDPSession(page);
      const drop = async ([x, y], files) => {
        const data = { items: [], files, dragOperationsMask: 1 };
        for (const type of ['dragEnter', 'dragOver', 'drop'])
          await hand.send('Input.dispatchDragEvent', { type, x, y, data });
      };

      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), viewer.click(YELLOW)]);
      expect(chooser.isMultiple()).toBe(false);
      await chooser.setFiles(files[0]);
      await lastTold().toBe('input Paß 1.txt=file0');
      await viewer.question.waitFor({ state: 'hidden' });

      await drop(await viewer.find(BLUE), files);
      await lastTold().toBe('zone Paß 1.txt=file0 two.txt=file1');
      await drop(await viewer.find(RED), files);
      await viewer.sees('only one file');
      await drop(await viewer.find(RED), [files[1]]);
      await lastTold().toBe('input two.txt=file1');

      fs.truncateSync(files[0], 100_000_001);
      await drop(await viewer.find(RED), [files[0]]);
      await viewer.sees('larger than 100 MB');
      await viewer.finish();
      expect(await rig.value(lane, 'input.files[0].text()')).toBe('file1');
      await lane.call('destroyLane');
      await expect.poll(() => fs.readdirSync(path.join(pillion.env.PILLION_STATE, 'uploads'))).toEqual([]);
    },
  );

  on('headless')('the person goes back, forward and to an address, reloads, and drags and drops', async () => {
    const { viewer } = await handOver('/first');
    const { keyboard, mouse } = viewer.page;
    await viewer.click(YELLOW);
    await viewer.find(BLUE);
    await (vnc ? keyboard.press('Alt+ArrowLeft') : viewer.button('Back').click());
    await viewer.find(YELLOW);
    const loads = rig.told.length;
    await keyboard.press('F5');
    await expect.poll(() => rig.told.length).toBeGreaterThan(loads);
    await keyboard.press('Alt+ArrowRight');
    await viewer.find(BLUE);

    const before = rig.told.length;
    await keyboard.press('Control+l');
    // Chrome offers this shortcut to the page first. Keys that are typed before the page has answered go there too.
    if (vnc) await expect.poll(() => rig.told.slice(before)).toContain('blurred');
    await keyboard.type(`localhost:${rig.site.port}/cards\n`);
    await expect.poll(viewer.origin).toBe(rig.site.url('', 'localhost'));
    const [from, [x, y]] = [await viewer.find(RED), await viewer.find(BLUE)];
    await mouse.move(...from);
    await mouse.down();
    // A hand moves until the page answers, and then lets go.
    let step = 0;
    await expect.poll(() => mouse.move(x + (step++ % 9), y, { steps: 2 }).then(() => rig.told)).toContain('over');
    // Chrome judges a drop by the answer that it had at the last move.
    await mouse.move(x - 5, y, { steps: 2 });
    await mouse.up();
    await lastTold().toBe('card');
  });

  on('xvnc')('a page that fills the screen is put back in its window', async () => {
    const lane = await rig.laneAt('/film');
    // Only the tab in front may fill the screen.
    await lane.call('showBrowser');
    await lane.text('act', { steps: [{ do: 'click', selector: 'button' }] });
    await lastTold().toBe('full');
    const viewer = await callPerson(lane);
    await lastTold().toBe('window');
    await viewer.find(YELLOW);
  });
}
