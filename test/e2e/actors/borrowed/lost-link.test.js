import path from 'node:path';
import getPort from 'get-port';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startBrowser } from '../../../support/borrowed.js';
import { startLink } from '../../../support/link.js';
import { codeOf, makePillion, tabOf } from '../../../support/pillion.js';
import { startSite } from '../../../support/site.js';
import { describeThorough } from '../../../support/thorough.js';

describeThorough('when the link to a remote browser drops', () => {
  let site, link, pillion, far, agent;
  beforeAll(async () => {
    const port = await getPort();
    [site, link] = [await startSite({ '/a': '<input>', '/b': '' }), await startLink(port)];
    pillion = makePillion({ PILLION_BROWSER: `http://127.0.0.1:${link.port}` });
    const flags = ['--headless', `--remote-debugging-port=${port}`, 'about:blank'];
    far = await startBrowser(path.join(pillion.folder, 'far'), flags, { HOME: pillion.env.HOME });
    agent = await pillion.connect();
  });
  afterAll(async () => {
    await pillion.stop();
    await far.end();
    await pillion.end().finally(() => [site.close(), link.close()]);
  });

  const askBrowser = (what) => fetch(`http://127.0.0.1:${far.port}/json/${what}`);
  const pagesAt = async (name) => (await (await askBrowser('list')).json()).filter(({ url }) => url === site.url(name));
  async function cutLink() {
    link.cut();
    await expect.poll(async () => (await pillion.status()).browser).toBe('stopped');
  }

  test('a lane keeps the tabs that are still there, and is told of only those that are not', async () => {
    const lane = await agent.lane();
    const closed = tabOf(await lane.open(site.url('/b')));
    const kept = tabOf(await lane.text('navigate', { url: site.url('/a'), tab: 'new' }));
    await lane.act({ do: 'fill', selector: 'input', text: 'unsent' });
    await cutLink();
    expect(await codeOf(lane.text('observe'))).toBe('BROWSER_FAILED');
    await askBrowser(`close/${(await pagesAt('/b'))[0].id}`);
    await expect.poll(() => pagesAt('/b')).toEqual([]);
    link.mend();
    const report = await lane.text('observe');
    expect(tabOf(report)).toBe(kept);
    expect(report).toContain('value="unsent"');
    expect(report.match(/.*went away.*/g)).toEqual([expect.stringMatching(`^notice "${closed} went away`)]);
    expect(await lane.call('destroyLane')).toEqual({ closed: 1 });
  });

  test('destroyLane says that its tab is left open, and the next connection closes it', async () => {
    const lane = await agent.lane();
    const tab = tabOf(await lane.open(site.url('/b')));
    link.cut();
    expect(await codeOf(lane.call('closeAllTabs'))).toMatch(/^BROWSER_/);
    expect(await lane.call('destroyLane')).toMatchObject({ closed: 0, leftOpen: [tab] });
    expect(await pagesAt('/b')).toHaveLength(1);
    link.mend();
    await (await agent.lane()).open(site.url('/a'));
    await expect.poll(() => pagesAt('/b')).toEqual([]);
  });
});
