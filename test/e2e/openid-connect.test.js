import { expect, onTestFinished } from 'vitest';
import { BLUE, describeViewer, RED, YELLOW } from '../support/handoffs.js';
import { PASSWORD, startShopWithProvider } from '../support/openid.js';
import { thorough } from '../support/thorough.js';

describeViewer({}, ({ on, shared, open }) => {
  async function handOverAt(place) {
    const shop = await startShopWithProvider();
    onTestFinished(shop.close);
    const lane = await shared.lane({ isolated: true });
    expect(await lane.open(place(shop))).toContain('blocked');
    const viewer = await open((await lane.call('showBrowser', { until: 'unblocked' })).url);
    return { shop, lane, viewer };
  }

  async function signIn({ shop, lane, viewer }) {
    await viewer.find(YELLOW);
    await expect.poll(viewer.origin).toBe(shop.issuer);
    await viewer.click(YELLOW);
    await viewer.page.keyboard.type(`${PASSWORD}\n`);
    await viewer.find(RED);
    // The form has gone, and the person is not through yet.
    expect((await lane.call('showBrowser', { waitSeconds: 3 })).state).toBe('awaitingClose');
    await viewer.click(RED);
    const { outcome, changes } = await lane.call('showBrowser', { waitSeconds: 40 });
    expect({ outcome, changes }).toEqual({
      outcome: 'unblocked',
      changes: expect.stringContaining('The orders of ann'),
    });
    await viewer.sees('You are through');
    expect(viewer.problems).toEqual([]);
  }

  on({ headless: thorough, xvnc: thorough })('the person signs in with OpenID Connect in a popup', async () => {
    const handoff = await handOverAt((shop) => shop.url('/orders'));
    await handoff.viewer.click(BLUE);
    await signIn(handoff);
  });

  on({ headless: thorough })('a sign-in that starts at the provider ends by itself', async () => {
    await signIn(await handOverAt((shop) => shop.signInUrl));
  });
});
