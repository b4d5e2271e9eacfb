import { expect, test } from 'vitest';
import { chromeFlags } from '../../../src/core/browser/chrome-flags.ts';
import { parseSettings } from '../../../src/core/settings.ts';
import { clip, quote } from '../../../src/core/text.ts';

test.each([
  ['PILLION_SCREEN', [' 1920X1080 ', '1920 × 1080', '1920x1080\r'], { width: 1920, height: 1080 }],
  ['PILLION_DISPLAY', ['Xvnc', ' XVNC '], 'xvnc'],
  ['PILLION_DISPLAY', ['', '  '], 'auto'],
  ['PILLION_PUBLIC_URL', ['https://a.example/p', ' HTTPS://A.example:443/p// '], 'https://a.example/p/'],
  ['PILLION_IDLE_STOP', ['0', ' 0 '], 0],
  ['PILLION_CHROME_ARGS', ['\ufeff[ "--lang=de" ]\n'], ['--lang=de']],
])('%s as people type it', (name, spellings, value) => {
  for (const spelling of spellings) expect(parseSettings({ [name]: spelling })[name]).toEqual(value);
});

test.each([
  ['PILLION_SCREEN', '1280', 'WIDTHxHEIGHT'],
  ['PILLION_SCREEN', '1x1', 'from 200'],
  ['PILLION_DISPLAY', 'x11', 'auto, sway, xvnc, desktop, headless'],
  ['PILLION_PUBLIC_URL', 'home.example:7900', 'http or https'],
  ['PILLION_PUBLIC_URL', 'https://home.example/?a', 'no query'],
  ['PILLION_WEBHOOK', 'file:///hook', 'http or https'],
  ['PILLION_HANDOFF_TIMEOUT', '5m', 'seconds'],
  ['PILLION_IDLE_STOP', '99999999999', 'seconds'],
  ['PILLION_MAX_TABS', '1,000', 'whole number'],
  ['PILLION_CHROME_ARGS', '--lang=de', 'JSON array'],
  ['PILLION_CHROME_ARGS', '["lang"]', 'JSON array'],
])('%s=%s is refused with the rule', (name, value, rule) => {
  expect(() => parseSettings({ [name]: value })).toThrow(new RegExp(`^\\[BAD_SETTING\\] ${name} .* -- .*${rule}`));
});

test.each([
  ['PILLION_WEBHOOK', 'chat.example/hooks/LEAK'],
  ['PILLION_BROWSERS', 'wss://grid.example/?key=LEAK'],
])('a bad %s is refused without its value', (name, value) => {
  expect(() => parseSettings({ [name]: value })).toThrow(new RegExp(`^\\[BAD_SETTING\\] ${name} (?!.*LEAK)`));
});

test("the sandbox is off only for root, and the user's feature lists add to ours", () => {
  const launch = {
    profile: '/p',
    port: 9,
    display: 'xvnc',
    screen: { width: 1, height: 1 },
    extra: ['--enable-features=Theirs'],
  };
  expect(chromeFlags({ ...launch, root: true })).toContain('--no-sandbox');
  const flags = chromeFlags({ ...launch, root: false });
  expect(flags).not.toContain('--no-sandbox');
  expect(flags.filter((flag) => flag.startsWith('--enable-features'))).toEqual([
    '--enable-features=CDPScreenshotNewSurface,WebContentsDiscard,Theirs',
  ]);
});

test('text is cut between characters, and quoted so that it stays on its line', () => {
  for (let limit = 20; limit < 24; limit++) {
    const cut = clip('😀'.repeat(50), limit);
    expect(cut).toMatch(/^(😀)+… \(\d+ more\)$/u);
    expect(cut.length).toBeLessThanOrEqual(limit);
  }
  expect(quote('a\n\u2028\u009b"')).toBe('"a\\n\\u2028\\u009b\\""');
});

test('PILLION_BROWSERS as people type it', () => {
  const PILLION_BROWSERS = ' Work = HTTP://Host:9222 , cloud=wss://b.example/?a=1,2&key=k,me=Attach,';
  expect(parseSettings({ PILLION_BROWSERS }).PILLION_BROWSERS).toEqual([
    ['work', 'http://host:9222/'],
    ['cloud', 'wss://b.example/?a=1,2&key=k'],
    ['me', 'attach'],
  ]);
});

test.for(['http://host:9222', 'a=host:9222', 'a=attach,a=attach', 'default=attach'])(
  'PILLION_BROWSERS=%s is refused',
  (PILLION_BROWSERS) => {
    expect(() => parseSettings({ PILLION_BROWSERS })).toThrow(/BAD_SETTING.*NAME=ADDRESS/);
  },
);

test('a bare port is refused as PILLION_BROWSER', () => {
  expect(() => parseSettings({ PILLION_BROWSER: '9222' })).toThrow(/use own, attach or a CDP address/);
});
