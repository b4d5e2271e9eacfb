import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { openPage } from './support/pages.js';
import { entry, failure, makePillion } from './support/pillion.js';
import { startSite } from './support/site.js';

const VALUE = 'tr0ub "LEAK"&é<3';
const HAS_KEYRING =
  process.platform === 'linux' &&
  ['dbus-daemon', 'gnome-keyring-daemon', 'script'].every((name) => which.sync(name, { nothrow: true }));
/** A field that tells its site of every event that carries text. */
const SPY = `<input id=spy><script>for (const type of ['keydown', 'beforeinput', 'input'])
  addEventListener(type, ({ key, data }) => { if (data ?? key !== 'Unidentified') fetch('/heard') }, true)</script>`;

const shared = { lane: () => shared.agent.lane() };
let other;
beforeAll(async () => {
  [shared.site, other] = await Promise.all([startSite({ '/field': '<input id=own>' }), startSite({ '/spy': SPY })]);
  shared.pillion = makePillion({
    PILLION_SECRET_SHOP_LOGIN: VALUE,
    PILLION_SECRET_SHOP_LOGIN_ORIGIN: shared.site.url('/login'),
    PILLION_SECRET_CODE: '480913',
    PILLION_SECRET_CODE_ORIGIN: shared.site.url(),
  });
  shared.pillion.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${path.join(shared.pillion.folder, 'bus')}`;
  shared.agent = await shared.pillion.connect({ args: ['--allow', 'storage'] });
});
afterAll(async () => {
  await shared.pillion.end();
  for (const site of [shared.site, other]) site.close();
});

const fill = (selector, secret = 'shop-login') => ({ do: 'fill', selector, secret });
const holds = (page, field, value) => page.evaluate(`${field}.value === ${JSON.stringify(value)}`);

function filesUnder(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => !/^(state\/(profile|run)|\.)/.test(name));
  return names.map((name) => path.join(folder, name)).filter((file) => fs.lstatSync(file).isFile());
}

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
  const files = filesUnder(shared.pillion.folder).map((file) => fs.readFileSync(file, 'utf8'));
  expect(files.filter((text) => text.includes('[secret:SHOP_LOGIN]'))).toHaveLength(5);
  expect(replies.filter((text) => text.includes('[secret:SHOP_LOGIN]'))).toHaveLength(13);
  expect([...replies, ...files].join()).not.toMatch(/LEAK|dHIwdW/);
});

test('a picture hides it, and a PDF is refused', async () => {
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
  expect((await failure(page.text('screenshot', { format: 'pdf' }))).code).toBe('REFUSED');
});

test('a code goes into its boxes', async () => {
  const page = await openPage(shared, '<input maxlength=1 oninput="nextElementSibling?.focus()">'.repeat(6));
  const report = await page.act(fill('input:first-child', 'code'));
  expect(await page.evaluate('[...document.querySelectorAll("input")].map(({ value }) => value).join("-")')).toBe(
    '4-8-0-9-1-3',
  );
  expect(report).not.toContain('value=');
  const short = await openPage(shared, '<input maxlength=3>');
  expect((await failure(short.act(fill('input', 'code')))).line).toMatch(/^\[NO_EFFECT\] .* did not keep the secret/);
});

test('no other origin gets it: not as a page, a frame, a sandbox or a thief of the focus', async () => {
  const spy = other.url('/spy');
  const refused = async (page, ...steps) =>
    expect((await failure(page.act(...steps))).line).toMatch(/^\[REFUSED\] .*only for http/);
  const tryAll = async (page) => {
    await refused(page, fill('#spy'));
    await refused(page, { do: 'type', selector: '#spy', secret: 'code' });
    await refused(page, { do: 'click', selector: '#spy' }, { do: 'type', secret: 'code' });
  };
  const page = await openPage(shared, `<iframe src="${spy}"></iframe>`);
  await tryAll(page);
  await page.text('navigate', { url: spy });
  await tryAll(page);
  await refused(await openPage(shared, '<iframe sandbox=allow-scripts src=/field></iframe>'), fill('#own'));
  const passing = await openPage(shared, `<input id=a oninput="frames[0].focus()"><iframe src="${spy}"></iframe>`);
  await refused(passing, { do: 'type', selector: '#a', secret: 'code' });
  expect(other.requests).not.toContain('/heard');

  // The frame's origin counts, and not that of the page around it.
  other.pages['/around'] = `<iframe src="${shared.site.url('/field')}"></iframe>`;
  await page.text('navigate', { url: other.url('/around') });
  expect(await page.act(fill('#own'))).toContain('password filled');
  await page.text('navigate', { url: spy });
  await page.act({ do: 'fill', selector: '#spy', text: 'plain' });
  await other.saw('/heard');
});

test('under --deny credentials it goes into no password field, but into others', async () => {
  const page = await openPage(
    shared,
    '<input id=a><input id=b type=password><input id=c><input id=d oninput=b.focus()>',
  );
  const guarded = (await shared.pillion.connect({ args: ['--deny', 'credentials'] })).inLane(page.id);
  const act = (...steps) => guarded.text('act', { steps });
  const type = { do: 'type', secret: 'code' };
  for (const steps of [[fill('#b')], [{ ...type, selector: '#b' }], [{ do: 'click', selector: '#b' }, type]])
    expect((await failure(act(...steps))).line).toMatch(/^\[REFUSED\] .* leaves to the person/);
  await act({ ...type, selector: '#a' });
  expect([await holds(page, 'a', '480913'), await holds(page, 'b', '')]).toEqual([true, true]);
  await act(fill('#c'));
  expect(await holds(page, 'c', VALUE)).toBe(true);
  // The focus moves on to the password field after one character.
  expect((await failure(act({ ...type, selector: '#d' }))).code).toBe('REFUSED');
  expect([await holds(page, 'd', '4'), await holds(page, 'b', '')]).toEqual([true, true]);
});

test('an unknown name runs no step, and a client with another value is told', async () => {
  const page = await openPage(shared, '<input id=a>');
  const { line } = await failure(page.act({ do: 'fill', selector: '#a', text: 'x' }, fill('#a', 'bank')));
  expect(line).toMatch(/^\[NOT_FOUND\] there is no secret "bank" -- use one of .*CODE \(http/);
  expect(await holds(page, 'a', '')).toBe(true);
  expect((await failure(page.act({ ...fill('#a'), text: 'x' }))).line).toContain('text and secret exclude each other');
  const second = await shared.pillion.connect({ env: { PILLION_SECRET_CODE: '111222' } });
  expect((await failure(second.lane())).line).toMatch(
    /^\[CONFIG_MISMATCH\] .*PILLION_SECRET_CODE(?!.*(111222|480913))/,
  );
});

describe('pillion secret', () => {
  const run = (input, ...args) =>
    execa(process.execPath, [entry, 'secret', ...args], {
      env: shared.pillion.env,
      extendEnv: false,
      reject: false,
      input,
    });
  const set = (name, input, origin = shared.site.url()) => run(input, 'set', name, '--origin', origin);

  test.runIf(process.platform === 'linux')(
    'refuses what it cannot use, and says what to do with no keyring',
    async () => {
      const results = await Promise.all([
        run('', 'set', 'bank'),
        set('bank', 'value', '*.bank.test'),
        run('', 'set', 'bank', 'LEAK', '--origin', 'bank.test'),
        set('bank', '\n'),
        set('bank', 'value'),
      ]);
      expect(results.map(({ exitCode }) => exitCode)).toEqual([2, 2, 2, 1, 1]);
      expect(results[2].stderr).not.toContain('LEAK');
      expect(results[4].stderr).toMatch(/^\[KEYRING_FAILED\] .* -- .*PILLION_SECRET_<NAME>/);
    },
  );

  test.runIf(HAS_KEYRING)('keeps a secret in the keyring, for a supervisor that is already running', async () => {
    const { folder, env } = shared.pillion;
    await startKeyring(env, folder);
    expect((await shared.pillion.cli('doctor')).stdout).toMatch(/^ok +keyring/m);
    expect((await set('bank', 'kept LEAK \r\n')).stdout).toContain('Stored bank');
    expect((await run('', 'list')).stdout).toMatch(/^SHOP_LOGIN +http\S+ +environment\n.*\nbank +http\S+ +keyring$/);
    const sample = JSON.parse(fs.readFileSync(new URL('formats/1/secrets.json', import.meta.url), 'utf8'));
    sample.secrets[0].origin = shared.site.url('');
    expect(JSON.parse(fs.readFileSync(path.join(env.PILLION_STATE, 'secrets.json'), 'utf8'))).toEqual(sample);
    expect(fs.readdirSync(path.join(folder, '.local/share/keyrings'))).toContain('login.keyring');

    const page = await openPage(shared, '<input id=a>');
    await page.act(fill('#a', 'bank'));
    expect(await holds(page, 'a', 'kept LEAK ')).toBe(true);
    expect((await run('', 'rm', 'BANK')).exitCode).toBe(0);
    expect((await failure(page.act(fill('#a', 'bank')))).code).toBe('NOT_FOUND');
    expect(await page.evaluate('a.value')).toBe('[secret:bank] ');
    expect((await run('', 'rm', 'bank')).stderr).toMatch(/^\[NOT_FOUND\]/);
    expect(filesUnder(folder).filter((file) => fs.readFileSync(file, 'utf8').includes('LEAK'))).toEqual([]);

    for (const keys of ['LEAK\x03', '\x04'])
      expect(await onTerminal(keys)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('[CANCELLED]') });
    const { stdout } = await onTerminal('slip\x15é LEAKS\x7f\r');
    expect(stdout).toMatch(/^pin for http\S+: \s+Stored pin/);
    await page.act(fill('#a', 'pin'));
    expect(await holds(page, 'a', 'é LEAK')).toBe(true);
  });

  /** Presses keys at the prompt. util-linux's `script` gives the command a terminal, and prints all that it shows. */
  async function onTerminal(keys) {
    const command = `"$NODE" "$ENTRY" secret set pin --origin ${shared.site.url('')}`;
    const env = { ...shared.pillion.env, NODE: process.execPath, ENTRY: entry, TERM: 'xterm' };
    const terminal = execa('script', ['-qec', command, '/dev/null'], { env, extendEnv: false, reject: false });
    await once(terminal.stdout, 'data');
    terminal.stdin.write(keys);
    return terminal;
  }
});

/** gnome-keyring on a bus of its own, which starts no other service. */
async function startKeyring({ PATH, HOME, DBUS_SESSION_BUS_ADDRESS }, folder) {
  const config = path.join(folder, 'bus.conf');
  const allowed = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  fs.writeFileSync(
    config,
    `<busconfig><listen>${DBUS_SESSION_BUS_ADDRESS}</listen><policy context="default">${allowed}</policy></busconfig>`,
  );
  const options = { env: { PATH, HOME, DBUS_SESSION_BUS_ADDRESS }, extendEnv: false, reject: false };
  const start = (program, args, input) => {
    const started = execa(program, args, { ...options, input });
    onTestFinished(() => void started.kill());
    return started;
  };
  await once(start('dbus-daemon', [`--config-file=${config}`, '--print-address']).stdout, 'data');
  start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], 'password');
  const ask = [
    '--print-reply',
    '--dest=org.freedesktop.secrets',
    '/org/freedesktop/secrets',
    'org.freedesktop.Secret.Service.ReadAlias',
    'string:default',
  ];
  await expect
    .poll(async () => (await execa('dbus-send', ask, options)).stdout, { timeout: 20_000 })
    .toContain('login');
}
