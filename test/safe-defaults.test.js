import { describe, expect, test } from 'vitest';
import { listensOnTcp, processesOf } from './support/processes.js';
import { ownPillion, ownSite } from './support/shared.js';

const pages = { '/': '<title>Home</title><p>First</p><input type="file">', '/other': '<p>Second</p>' };

describe('the connection to Chrome', () => {
  async function start(settings) {
    const [pillion, site] = [ownPillion({ PILLION_DISPLAY: 'xvnc', ...settings }), await ownSite(pages)];
    const lane = await (await pillion.connect()).lane();
    await lane.open(site.url('/'));
    return {
      listening: processesOf(pillion.folder).filter(({ pid }) => listensOnTcp(pid)),
      webdriver: (await lane.call('evaluate', { expression: 'navigator.webdriver' })).returned,
    };
  }

  test('opens no port by default, and pages see an ordinary browser', async () => {
    expect(await start()).toEqual({ listening: [], webdriver: false });
  });

  test('opens a port under PILLION_DEBUG=port', async () => {
    const { listening, webdriver } = await start({ PILLION_DEBUG: 'port' });
    expect(listening.map(({ command }) => command)).toEqual([expect.stringContaining('--remote-debugging-port')]);
    expect(webdriver).toBe(false);
  });
});
