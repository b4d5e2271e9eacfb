import { expect, test } from 'vitest';
import { BLUE, describeViewer, field, GREEN, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const pages = {
  '/first': `<script>report('loaded')</script><a href="/second" ${patch(YELLOW)}></a>`,
  '/second': `<body bgcolor="${BLUE}" onblur="report('blurred')">`,
  '/blue': field(BLUE),
  '/green': `<body bgcolor="${GREEN}">`,
  '/opener': `<title>Shop</title><button ${patch(RED)}
      onclick="open('http://localhost:' + location.port + '/popup', '', 'width=500,height=400')"></button>
    <script>onmessage = ({ data }) => { document.title = data; document.body.bgColor = '${GREEN}' }</script>`,
  '/popup': `<title>Account</title>
    <form onsubmit="opener.postMessage(who.value, '*'); window.close()"><input id="who" ${patch(BLUE)}></form>`,
};

/** Types an address under `pillion show`, into Chrome's own bar or the viewer's. */
async function goTo({ page, screen, find }, url, vnc) {
  // A Chrome that has only just started takes no keys before it has drawn a page.
  await (vnc ? find('#ffffff') : screen.waitFor());
  if (vnc) await page.keyboard.press('Control+l');
  else await page.getByRole('textbox', { name: 'Address' }).click();
  await page.keyboard.type(`${url.replace('http://', '')}\n`);
}

describeViewer(pages, ({ on, vnc, shared, handOver, show, value, reports }) => {
  on({ xvnc: test })('the viewer follows a sign-in popup, names its site, and returns when it closes', async () => {
    const { lane, viewer } = await handOver('/opener');
    const [shop, account] = [shared.site.url(''), shared.site.url('', 'localhost')];
    const origin = () => expect.poll(viewer.origin);
    await viewer.click(RED);
    await origin().toBe(account);
    await viewer.find(BLUE);

    await viewer.button('Shop').click();
    await origin().toBe(shop);
    await viewer.button('Account').click();
    await origin().toBe(account);
    await viewer.page.reload();
    await origin().toBe(account);

    await viewer.click(BLUE);
    await viewer.page.keyboard.type('Zoë\n');
    await viewer.find(GREEN);
    await origin().toBe(shop);
    await viewer.finish();
    expect(await value(lane, 'document.title')).toBe('Zoë');
  });

  on({ headless: test })('the person goes back, reloads and goes forward', async () => {
    const { viewer } = await handOver('/first');
    const { keyboard } = viewer.page;
    await viewer.click(YELLOW);
    await viewer.find(BLUE);
    await (vnc ? keyboard.press('Alt+ArrowLeft') : viewer.button('Back').click());
    await viewer.find(YELLOW);
    const loads = reports().length;
    await keyboard.press('F5');
    await expect.poll(() => reports().length).toBeGreaterThan(loads);
    await keyboard.press('Alt+ArrowRight');
    await viewer.find(BLUE);
  });

  on({ headless: thorough })('the person goes to another address, and the viewer names its site', async () => {
    const { viewer } = await handOver('/second');
    const { keyboard } = viewer.page;
    await viewer.click(BLUE);
    const before = reports().length;
    await keyboard.press('Control+l');
    // Chrome offers this shortcut to the page first. Keys that are typed before the page has answered go there too.
    if (vnc) await expect.poll(() => reports().slice(before)).toContain('blurred');
    await keyboard.type(`localhost:${shared.site.port}/green\n`);
    await expect.poll(viewer.origin).toBe(shared.site.url('', 'localhost'));
    await viewer.find(GREEN);
  });

  on({ headless: thorough })(
    'under pillion show, the person goes to a site of their own while agents work',
    async () => {
      const viewer = await show();
      await viewer.lit('supervisor.running.person.looking');
      await goTo(viewer, shared.site.url('/green'), vnc);
      await viewer.find(GREEN);

      await shared.laneAt('/blue');
      expect(await shared.agent.inLane('orphan').call('listTabs')).toMatchObject([{ url: shared.site.url('/green') }]);
      if (!vnc) {
        await viewer.page.getByRole('button', { name: '/blue' }).click();
        await viewer.find(BLUE);
        await viewer.button('New tab').click();
        await viewer.sees('about:blank');
        await expect.poll(() => viewer.shows(BLUE)).toBe(false);
      }
      await viewer.button('Done').click();
      await viewer.sees('Hidden again');
      expect(await shared.agent.json('browserStatus')).toMatchObject({ onScreen: false, claims: 0 });
    },
  );
});

describeViewer(
  pages,
  ({ on, vnc, shared, handOver, show }) => {
    on({ xvnc: thorough })('a crash of Chrome ends a handoff, and the viewer of pillion show comes back', async () => {
      const chromePid = async () => (await shared.pillion.status()).pids.chrome;
      const { viewer } = await handOver('/blue');
      const own = await show();
      await Promise.all([viewer.find(BLUE), own.screen.waitFor()]);
      const crashed = await chromePid();
      process.kill(crashed, 'SIGKILL');
      await viewer.lit('handoff.rehidden');
      await expect.poll(chromePid).not.toBeOneOf([crashed, null]);
      await own.lit('browser.running');
      await goTo(own, shared.site.url('/green'), vnc);
      await own.find(GREEN);
      expect([...viewer.problems, ...own.problems]).toEqual([]);
    });
  },
  { fresh: true },
);
