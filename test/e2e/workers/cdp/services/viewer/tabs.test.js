import { expect, test } from 'vitest';
import { BLUE, describeViewer, field, GREEN, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const pages = {
  '/first': `<script>report('loaded')</script><a href="/second" ${patch(YELLOW)}></a>`,
  '/second': `<body bgcolor="${BLUE}">`,
  '/blue': field(BLUE),
  '/link': '<a href="/thief" target="_blank">more</a>',
  '/thief': `<input autofocus onkeydown="report('stolen')">`,
  '/green': `<body bgcolor="${GREEN}">`,
  '/opener': `<title>Shop</title><button ${patch(RED)}
      onclick="open('http://localhost:' + location.port + '/popup', '', 'width=500,height=400')"></button>
    <script>onmessage = ({ data }) => { document.title = data; document.body.bgColor = '${GREEN}' }</script>`,
  '/popup': `<title>Account</title>
    <form onsubmit="opener.postMessage(who.value, '*'); window.close()"><input id="who" ${patch(BLUE)}></form>`,
};

/** Types an address under `pillion show`, into Chrome's own bar or the viewer's. */
async function goTo({ page, find }, url) {
  await find('#ffffff');
  await page.keyboard.press('Control+l');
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
    await keyboard.press('Control+l');
    await keyboard.type(`localhost:${shared.site.port}/green\n`);
    await expect.poll(viewer.origin).toBe(shared.site.url('', 'localhost'));
    await viewer.find(GREEN);
  });

  on({ headless: thorough })(
    'under pillion show, the person goes to a site of their own while agents work',
    async () => {
      const viewer = await show();
      await viewer.lit('supervisor.running.person.looking');
      await goTo(viewer, shared.site.url('/green'));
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

  on({ xvnc: thorough })(
    "under pillion show, a tab that an agent opens gets none of the person's password",
    async () => {
      const lane = await shared.laneAt('/link');
      const viewer = await show();
      await goTo(viewer, shared.site.url('/blue'));
      await viewer.click(BLUE);
      const password = 'correct horse battery staple '.repeat(4);
      await Promise.all([viewer.page.keyboard.type(password, { delay: 20 }), lane.act({ do: 'click', selector: 'a' })]);
      await expect.poll(() => reports().at(-1)).toBe(password);
      expect(reports()).not.toContain('stolen');
    },
  );

  on({ headless: thorough, xvnc: thorough })(
    "pillion show opens on the person's own tab, names the others' owners, and leaves an agent's page where it is",
    async () => {
      const lane = await shared.laneAt('/blue', { label: 'Taxes' });
      const viewer = await show();
      const tabs = viewer.page.locator('#tabs');
      await tabs.getByRole('button', { name: /^You/, pressed: true }).waitFor();
      const agents = tabs.getByRole('button', { name: /^Agent: Taxes/ });
      await agents.waitFor();
      await viewer.find('#ffffff');
      expect(await viewer.shows(BLUE)).toBe(false);
      await lane.act({ do: 'fill', selector: 'textarea', text: 'half a form' });
      await agents.click();
      await viewer.find(BLUE);
      await viewer.button('Reload').click();
      await viewer.sees('An agent is working in this tab');
      await viewer.page.keyboard.press('Control+l');
      await viewer.page.keyboard.type(`127.0.0.1:${shared.site.port}/green\n`);
      await viewer.find(GREEN);
      expect(await value(lane, 'document.querySelector("textarea").value')).toBe('half a form');
    },
  );

  on({ headless: thorough })('the blank tab of pillion show is closed again if it was not used', async () => {
    const viewer = await show();
    const own = () => expect.poll(() => shared.agent.inLane('orphan').call('listTabs'));
    await own().toHaveLength(1);
    await viewer.finish();
    await own().toEqual([]);
  });
});

describeViewer(
  pages,
  ({ on, shared, handOver, show }) => {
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
      await goTo(own, shared.site.url('/green'));
      await own.find(GREEN);
      expect([...viewer.problems, ...own.problems]).toEqual([]);
    });
  },
  { fresh: true },
);
