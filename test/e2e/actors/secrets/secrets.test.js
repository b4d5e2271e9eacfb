import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPage } from '../../../support/pages.js';
import { codeOf, lineOf, makePillion } from '../../../support/pillion.js';
import { fillSecret, holds, readAllFiles, SEED, validCodes } from '../../../support/secrets.js';
import { ownSite } from '../../../support/shared.js';
import { startSite } from '../../../support/site.js';
import { describeThorough, thorough } from '../../../support/thorough.js';

const VALUE = 'tr0ub "LEAK"&é<3';
const fill = (selector, secret = 'shop-login') => fillSecret(selector, secret);

// The settings name the site's port, so the site must start first, and `sharePillion` does not fit.
const shared = {
  async lane() {
    const lane = await shared.agent.lane();
    onTestFinished(() => lane.call('destroyLane'));
    return lane;
  },
};
beforeAll(async () => {
  shared.site = await startSite({ '/field': '<input id=own>' });
  shared.pillion = makePillion({
    PILLION_SECRET_SHOP_LOGIN: VALUE,
    PILLION_SECRET_SHOP_LOGIN_ORIGIN: shared.site.url('/login'),
    PILLION_SECRET_CODE: '480913',
    PILLION_SECRET_CODE_ORIGIN: shared.site.url(),
    PILLION_SECRET_APP: `otpauth://totp/Shop?secret=${SEED}`,
    PILLION_SECRET_APP_ORIGIN: shared.site.url(),
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  });
  shared.agent = await shared.pillion.connect({ args: ['--allow', 'storage'] });
});
afterAll(() => shared.pillion.end().finally(shared.site.close));

test('a secret is typed by name, and is in no reply, file or log, in any form', async () => {
  const page = await openPage(
    shared,
    `<form action=/echo><input id=a name=a value=old><input id=b name=b type=password><button>Go</button></form><p id=out></p>
    <script>a.oninput = ({ isTrusted }) => {
      const forms = [a.value, encodeURIComponent(a.value), btoa(a.value), JSON.stringify(a.value)];
      document.title = out.textContent = isTrusted + ' ' + forms.join(' | ');
      localStorage.copy = a.value;
      console.log(a.value);
    }</script>`,
  );
  const replies = [await page.act(fill('#a'), { do: 'type', selector: '#b', secret: 'SHOP_LOGIN' })];
  expect(replies[0]).toContain('true [secret:SHOP_LOGIN] | [secret:SHOP_LOGIN] | [secret:SHOP_LOGIN]');
  expect([await holds(page, 'a', VALUE), await holds(page, 'b', VALUE)]).toEqual([true, true]);
  expect(await page.evaluate('[b.value, 480913]')).toEqual(['[secret:SHOP_LOGIN]', '[secret:CODE]']);
  expect(await page.run('return Object.keys(process.env).filter((name) => name.includes("SECRET"))')).toEqual([]);

  for (const [tool, args] of [
    ['read', {}],
    ['read', { format: 'html' }],
    ['read', { saveTo: 'read.md' }],
    ['observe', { saveTo: 'report.txt' }],
    ['listTabs', {}],
    ['evaluate', { expression: 'a.value + "x".repeat(30000)' }],
    ['evaluate', { expression: 'throw new Error(a.value)' }],
    ['script', { source: 'const value = await page.inputValue("#a"); console.log(value); throw new Error(value)' }],
    ['storage', { do: 'save', path: 'state.json' }],
    ['act', { steps: [{ do: 'click', selector: 'button' }] }],
    ['console', {}],
    ['traffic', {}],
    ['traffic', { saveTo: 'log.har' }],
  ])
    replies.push(await page.text(tool, args).catch(({ message }) => message));
  const files = readAllFiles(shared.pillion);
  expect(files.filter((text) => text.includes('[secret:SHOP_LOGIN]'))).toHaveLength(5);
  expect(replies.filter((text) => text.includes('[secret:SHOP_LOGIN]'))).toHaveLength(13);
  expect([...replies, ...files].join()).not.toMatch(/LEAK|dHIwdW/);
});

test('it is masked in the address to which a site sends the form on', async () => {
  shared.site.pages['/members'] = ({ url }, response) =>
    response.writeHead(302, { location: `/field?next=${encodeURIComponent(url)}` }).end();
  const page = await openPage(shared, '<form action=/members><input id=a name=q><button>Go</button></form>');
  const report = await page.act(fill('#a'), { do: 'click', selector: 'button' });
  expect(report).toContain('?next=%2Fmembers%3Fq%3D[secret:SHOP_LOGIN]"');
  expect(report).not.toContain('LEAK');
});

test.for([
  ['a field', '<input>'],
  ['a row of boxes', '<input maxlength=1 oninput="nextElementSibling?.focus()">'.repeat(6)],
])("a seed's current code goes into %s, and is masked from then on", async ([, fields]) => {
  shared.site.pages['/verify'] = ({ url }, response) => {
    const code = url.split('?code=')[1];
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(`${code} is ${validCodes().includes(code) ? 'right' : 'wrong'}`);
  };
  const send = `location = '/verify?code=' + [...document.querySelectorAll('input')].map(({ value }) => value).join('')`;
  const page = await openPage(shared, `<p>${fields}</p><button onclick="${send}">Go</button>`);
  const report = await page.act(fill('input:first-child', 'app'), { do: 'click', selector: 'button' });
  expect(report).toContain('"[secret:APP] is right"');
  expect(await page.evaluate(`[location.search, '${SEED}']`)).toEqual(['?code=[secret:APP]', '[secret:APP]']);
});

thorough('a screenshot hides it, and a PDF is refused', async () => {
  const page = await openPage(
    shared,
    '<body style="margin:0"><input id=a style="width:300px;height:50px;border:0" oninput="out.textContent = value"><p id=out style="margin:0;height:50px">',
  );
  await page.act(fill('#a'));
  const { content } = await shared.agent.client.callTool({
    name: 'screenshot',
    arguments: { lane: page.id, format: 'png' },
  });
  expect(content[0].text).toContain('masked=2');
  const pixels = await page.evaluate(`
    const pen = new OffscreenCanvas(300, 200).getContext('2d');
    pen.drawImage(await createImageBitmap(await (await fetch('data:image/png;base64,${content[1].data}')).blob()), 0, 0);
    [0, 110].map((top) => [...new Set(pen.getImageData(0, top, 100, 65).data.filter((_, index) => index % 4 === 0))])`);
  expect(pixels).toEqual([[0], [255]]);
  expect(await codeOf(page.text('screenshot', { format: 'pdf' }))).toBe('REFUSED');
});

thorough('a code goes into a row of one-digit fields', async () => {
  const page = await openPage(shared, '<input maxlength=1 oninput="nextElementSibling?.focus()">'.repeat(6));
  const report = await page.act(fill('input:first-child', 'code'));
  expect(await page.evaluate('[...document.querySelectorAll("input")].map(({ value }) => value).join("-")')).toBe(
    '4-8-0-9-1-3',
  );
  expect(report).not.toContain('value=');
});

thorough('a field that cuts the secret short fails the step', async () => {
  const page = await openPage(shared, '<input maxlength=3>');
  expect(await lineOf(page.act(fill('input', 'code')))).toMatch(/^\[NO_EFFECT\] .* did not keep the secret/);
});

describe('another origin', () => {
  /** Its field tells its site, at /heard, of every event that carries text. */
  const startSpy = () =>
    ownSite({
      '/': `<input id=spy><script>for (const type of ['keydown', 'beforeinput', 'input'])
        addEventListener(type, ({ key, data }) => { if (data ?? key !== 'Unidentified') fetch('/heard') }, true)</script>`,
    });
  const expectRefused = async (page, ...steps) =>
    expect(await lineOf(page.act(...steps))).toMatch(/^\[REFUSED\] .*only for http/);

  async function expectSpyGetsOnlyPlainText(page, spy) {
    await expectRefused(page, fill('#spy'));
    await expectRefused(page, fill('#spy', 'app'));
    await expectRefused(page, { do: 'type', selector: '#spy', secret: 'code' });
    await expectRefused(page, { do: 'click', selector: '#spy' }, { do: 'type', secret: 'code' });
    expect(spy.requests).not.toContain('/heard');
    await page.act({ do: 'fill', selector: '#spy', text: 'plain' });
    await spy.saw('/heard');
  }

  test('does not get it as a frame', async () => {
    const spy = await startSpy();
    await expectSpyGetsOnlyPlainText(await openPage(shared, `<iframe src="${spy.url()}"></iframe>`), spy);
  });

  thorough('does not get it as a page', async () => {
    const [spy, lane] = [await startSpy(), await shared.lane()];
    await lane.open(spy.url());
    await expectSpyGetsOnlyPlainText(lane, spy);
  });

  thorough('does not get it as a sandboxed frame of the right site', async () => {
    await expectRefused(await openPage(shared, '<iframe sandbox=allow-scripts src=/field></iframe>'), fill('#own'));
  });

  thorough('does not get it when the focus moves there during typing', async () => {
    const spy = await startSpy();
    const page = await openPage(shared, `<input id=a oninput="frames[0].focus()"><iframe src="${spy.url()}"></iframe>`);
    await expectRefused(page, { do: 'type', selector: '#a', secret: 'code' });
    expect(spy.requests).not.toContain('/heard');
  });

  thorough('may be the page around a frame that gets it', async () => {
    const around = await ownSite({ '/': `<iframe src="${shared.site.url('/field')}"></iframe>` });
    const lane = await shared.lane();
    await lane.open(around.url());
    expect(await lane.act(fill('#own'))).toContain('password filled');
  });
});

describeThorough('under --deny credentials', () => {
  const typeCode = (selector) => ({ do: 'type', secret: 'code', selector });
  let denied;
  beforeAll(async () => {
    denied = await shared.pillion.connect({ args: ['--deny', 'credentials'] });
  });
  async function open() {
    const html = '<input id=a><input id=b type=password><input id=c><input id=d oninput=b.focus()>';
    const page = await openPage(shared, html);
    return { page, act: denied.inLane(page.id).act };
  }

  test('it goes into no password field', async () => {
    const { page, act } = await open();
    for (const steps of [[fill('#b')], [typeCode('#b')], [{ do: 'click', selector: '#b' }, typeCode()]])
      expect(await lineOf(act(...steps))).toMatch(/^\[REFUSED\] .* leaves to the person/);
    expect(await holds(page, 'b', '')).toBe(true);
  });

  test('it goes into other fields', async () => {
    const { page, act } = await open();
    await act(typeCode('#a'));
    await act(fill('#c'));
    const values = [await holds(page, 'a', '480913'), await holds(page, 'b', ''), await holds(page, 'c', VALUE)];
    expect(values).toEqual([true, true, true]);
  });

  test('typing stops when the focus moves to a password field', async () => {
    const { page, act } = await open();
    expect(await codeOf(act(typeCode('#d')))).toBe('REFUSED');
    expect([await holds(page, 'd', '4'), await holds(page, 'b', '')]).toEqual([true, true]);
  });
});

test('an unknown name runs no step', async () => {
  const page = await openPage(shared, '<input id=a>');
  const line = await lineOf(page.act({ do: 'fill', selector: '#a', text: 'x' }, fill('#a', 'bank')));
  expect(line).toMatch(/^\[NOT_FOUND\] there is no secret "bank" -- use one of .*CODE \(http/);
  expect(await holds(page, 'a', '')).toBe(true);
});

test('a step may not have both text and a secret', async () => {
  const lane = await shared.lane();
  expect(await lineOf(lane.act({ ...fill('#a'), text: 'x' }))).toContain('text and secret exclude each other');
});

thorough('a client with another value for a secret is told, without either value', async () => {
  const second = await shared.pillion.connect({ env: { PILLION_SECRET_CODE: '111222' } });
  expect(await lineOf(second.lane())).toMatch(/^\[CONFIG_MISMATCH\] .*PILLION_SECRET_CODE(?!.*(111222|480913))/);
});
