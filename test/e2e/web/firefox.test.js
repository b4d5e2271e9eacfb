import fs from 'node:fs';
import path from 'node:path';
import getPort from 'get-port';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../../src/actors/processes/find-program.ts';
import { startCaddy } from '../../support/caddy.js';
import { FIREFOX, launchFirefox, openViewerInFirefox } from '../../support/firefox.js';
import { BLUE, field, LAPTOP, patch, RED, shareHandoffs, YELLOW } from '../../support/handoffs.js';
import { THOROUGH } from '../../support/thorough.js';

const [port, publicPort] = [await getPort({ host: '127.0.0.1' }), await getPort({ host: '127.0.0.1' })];

/** The site's block is the one in docs/notifications.md. */
const CADDYFILE = `{
  admin off
  {$CADDY_GLOBAL_OPTIONS}
}
{$DOMAIN} {
  {$CADDY_SITE_OPTIONS}
  handle_path /pillion/* {
    reverse_proxy 127.0.0.1:${port}
  }
}`;

describe.skipIf(!THOROUGH || !FIREFOX || !findProgram('caddy'))('in Firefox, through Caddy over https', () => {
  const shared = shareHandoffs(
    {
      '/': `<title>A form</title>${field(YELLOW)}<input id="input" type="file" hidden onchange="report(files[0].name)">
        <select ${patch(BLUE)} onchange="report(value)"><option>one<option>two</select>
        <div style="height: 700px"></div><p ${patch(RED)}>`,
    },
    {
      PILLION_DISPLAY: 'xvnc',
      PILLION_VIEWER_PORT: String(port),
      PILLION_PUBLIC_URL: `https://localhost:${publicPort}/pillion/`,
    },
  );
  let [person, caddy] = [];
  beforeAll(async () => {
    const config = path.join(shared.pillion.folder, 'Caddyfile');
    fs.writeFileSync(config, CADDYFILE);
    caddy = await startCaddy(shared.pillion.folder, publicPort, [], config);
    person = await launchFirefox();
  });
  afterAll(() => Promise.all([person?.close(), caddy?.close()]));

  async function handOver(viewport) {
    const lane = await shared.laneAt('/');
    const { url } = await lane.call('showBrowser', { reason: 'Please fill in the form' });
    expect(url).toContain(caddy.url('/pillion/'));
    const viewer = await openViewerInFirefox(person, url, viewport);
    onTestFinished(() => viewer.page.isClosed() || viewer.page.close());
    await viewer.find(YELLOW);
    return { lane, viewer, page: viewer.page };
  }

  test.for([
    ['vnc', LAPTOP.viewport],
    ['screencast', { width: 480, height: 760 }],
  ])('the person types, pastes, chooses, scrolls, uploads and hands back, by %s', async ([screen, viewport]) => {
    const { lane, viewer, page } = await handOver(viewport);
    const { keyboard, mouse } = page;
    expect(await page.$eval('body', ({ dataset }) => dataset.screen)).toBe(screen);
    expect(await page.$eval('#origin', ({ textContent }) => textContent)).toBe(shared.site.url(''));
    await page.type('#note', 'Zoë');
    for (const key of 'ac') await viewer.pressWithControl(key);
    await viewer.click(YELLOW);
    await keyboard.type('Hello, #9 x');
    await keyboard.press('Backspace');
    await viewer.pressWithControl('v');
    await shared.lastReport().toBe('Hello, #9 Zoë');

    if (screen === 'screencast') {
      await viewer.click(BLUE);
      await (await page.waitForSelector('#question option:last-child')).click();
    } else for (const key of ['Tab', 'ArrowDown']) await keyboard.press(key);
    await shared.lastReport().toBe('two');

    await mouse.move(...(await viewer.find(YELLOW)));
    await expect.poll(() => mouse.wheel({ deltaY: 400 }).then(() => viewer.shows(RED))).toBeTruthy();

    const file = path.join(shared.pillion.folder, 'Paß.txt');
    fs.writeFileSync(file, 'whole');
    await (await page.$('#file')).uploadFile(file);
    await page.click('#done');
    expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done', note: 'Zoë' });
    expect(await lane.evaluate('input.files[0].text()')).toBe('whole');
    expect(viewer.problems).toEqual([]);
  });

  test('a reload is no close, and closing the page is one', async () => {
    const { lane, viewer, page } = await handOver(LAPTOP.viewport);
    await page.type('#note', 'kept');
    await page.reload();
    await viewer.find(YELLOW);
    expect((await lane.call('showBrowser')).state).toBe('awaitingClose');
    await page.close();
    expect(await lane.call('showBrowser', { waitSeconds: 20 })).toMatchObject({ outcome: 'closed', note: 'kept' });
  });
});
