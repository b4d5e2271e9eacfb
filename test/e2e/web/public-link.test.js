import getPort from 'get-port';
import { afterAll, expect, test } from 'vitest';
import { GREEN, shareHandoffs } from '../../support/handoffs.js';
import { startProxy } from '../../support/proxy.js';
import { describeThorough } from '../../support/thorough.js';

const port = await getPort({ host: '127.0.0.1' });
const proxy = await startProxy(port);
afterAll(proxy.close);

describeThorough('behind a reverse proxy', () => {
  const shared = shareHandoffs(
    { '/': `<body bgcolor="${GREEN}">` },
    {
      PILLION_DISPLAY: 'xvnc',
      PILLION_VIEWER_PORT: String(port),
      PILLION_PUBLIC_URL: `http://home.test:${proxy.port}/my/pillion`,
    },
  );

  test.for([
    ['passes everything on', () => {}],
    [
      'takes the path off and names its own host',
      (asked) => {
        asked.url = asked.url.replace('/my/pillion', '');
        asked.headers.host = `127.0.0.1:${port}`;
      },
    ],
  ])('the public link works if the proxy %s', async ([, rewrite]) => {
    proxy.rewrite = rewrite;
    const lane = await shared.laneAt('/');
    const { url } = await lane.call('showBrowser');
    const viewer = await shared.open(url.slice(0, -1));
    expect(viewer.page.url()).toBe(url);
    await viewer.find(GREEN);
    // The display has VNC, but a plain http address is no secure context.
    expect(await viewer.page.getAttribute('body', 'data-screen')).toBe('screencast');
    await viewer.button('Done').click();
    expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done' });
    expect(viewer.problems).toEqual([]);
    expect((await viewer.page.reload()).status()).toBe(404);
  });
});
