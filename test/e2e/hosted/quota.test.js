import fs from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { stateFile } from '../../support/faults.js';
import { LOOPBACK_SITES } from '../../support/hosted.js';
import { codeOf } from '../../support/pillion.js';
import { makeTenants } from '../../support/tenants.js';
import { describeThorough } from '../../support/thorough.js';

const FILE = { 'content-disposition': 'attachment; filename="a.bin"' };
const download = (url) => ({ do: 'download', url });

describeThorough('a key with a quota of 1 MB', () => {
  let tenants;
  beforeAll(async () => {
    const pages = {
      '/': `<p>${'word '.repeat(10_000)}</p>`,
      '/most': (_, response) => response.writeHead(200, FILE).end(Buffer.alloc(990_000)),
    };
    tenants = await makeTenants(pages, { PILLION_KEY_MB: '1' });
    await tenants.start(...LOOPBACK_SITES, '--allow', 'evaluate');
  });
  afterAll(() => tenants.end());

  const filesOf = async (key) => JSON.parse((await tenants.fetchAs(key, '/downloads/')).text).map(({ name }) => name);
  async function deleteFiles(key) {
    for (const name of await filesOf(key)) await tenants.fetchAs(key, `/downloads/${encodeURI(name)}`, 'DELETE');
  }
  afterEach(() => Promise.all(['ann', 'bob'].map(deleteFiles)));

  test('can keep no download, saved page or long result past it, until it deletes a file', async () => {
    const [lane, other] = [await tenants.laneOf('ann', '/'), await tenants.laneOf('bob', '/')];
    await lane.act(download('/most'));
    const refused = [
      await codeOf(lane.act(download('/most'))),
      await codeOf(lane.text('read', { saveTo: 'page.md' })),
      await codeOf(lane.evaluate('document.body.innerText')),
    ];
    expect(refused).toEqual(Array(3).fill('QUOTA_EXCEEDED'));
    expect(await filesOf('ann')).toEqual(['a.bin']);
    expect(await other.act(download('/most'))).toMatch(/^download "/m);
    await deleteFiles('ann');
    expect(await lane.act(download('/most'))).toMatch(/^download "/m);
  });

  test('has a download of unknown size cut off once it passes that, and nothing of it is left', async () => {
    const lane = await tenants.laneOf('ann', '/');
    const endless = tenants.site.hold('/endless');
    const code = codeOf(lane.act(download('/endless')));
    const response = await endless;
    const hungUp = new Promise((resolve) => response.on('close', resolve));
    response.writeHead(200, FILE).write(Buffer.alloc(2_000_000));
    expect(await code).toBe('QUOTA_EXCEEDED');
    await hungUp;
    expect(await filesOf('ann')).toEqual([]);
    await expect.poll(() => fs.readdirSync(stateFile(tenants.pillion, 'downloads', '.incoming', '0'))).toEqual([]);
  });
});
