import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sharePillion } from '../../../../../support/shared.js';
import { startSite } from '../../../../../support/site.js';
import { thorough, tiered } from '../../../../../support/thorough.js';
import { answer, frame, inShadow, PASSWORD_FORM, publish } from '../../../../../support/walls.js';

const site = await startSite();
const shared = sharePillion();
let lane;

beforeAll(async () => {
  lane = await shared.agent.lane();
});
afterAll(() => site.close());

function vendor(host, path) {
  site.pages[new URL(path, 'http://site').pathname] = '<p>A widget';
  return site.url(path, host);
}
const script = (url) => `<script src="${url}"></script>`;
const turnstile = vendor('challenges.cloudflare.com', '/cdn-cgi/challenge-platform/h/b/turnstile/normal');
const recaptcha = (path) => vendor('www.recaptcha.net', `/recaptcha/${path}`);
const hcaptcha = (part) => vendor('newassets.hcaptcha.com', `/captcha/v1/static/hcaptcha.html#frame=${part}&id=0a`);
const datadome = (type) => vendor('geo.captcha-delivery.com', `/captcha/?initialCid=a&t=${type}`);
const turnstileWidget = (token, style) =>
  `<div class=cf-turnstile>${inShadow('closed', frame(turnstile, style))}<input type=hidden name=cf-turnstile-response value="${token}"></div>`;
const widget = (url, name, token) =>
  `<div><div>${frame(url)}</div><textarea hidden name=${name}>${token}</textarea></div>`;
const parked = (url) => `<div style="visibility:hidden;position:absolute;top:-10000px;opacity:0">${frame(url)}</div>`;
const REFERENCE = '<p>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net&#47;18&#46;2d35</p>';
const HOLD = '<div id=px-captcha style="width:300px;height:100px">Press and hold</div>';

async function wallOn(page) {
  const { wallChecked, blocked } = await lane.go(publish(site, page));
  expect(wallChecked).toBe(true);
  return blocked;
}

tiered(
  [
    ['cloudflare-interstitial', 'its header', answer(403, { 'CF-Mitigated': 'challenge' })],
    [
      'cloudflare-interstitial',
      'its options and title',
      '<title>Just a moment...</title><script>_cf_chl_opt={}</script>',
    ],
    ['cloudflare-turnstile', 'a frame in a closed shadow root', turnstileWidget('')],
    ['px-human', 'its element in a blank frame', `<iframe srcdoc='${HOLD}'></iframe>`],
  ],
  [
    ['cloudflare-turnstile', 'the second of two widgets', turnstileWidget('token') + turnstileWidget('')],
    ['recaptcha', 'its puzzle', frame(recaptcha('api2/bframe?k=a'))],
    ['recaptcha', 'its enterprise puzzle', frame(recaptcha('enterprise/bframe?k=a'))],
    ['recaptcha', 'an empty checkbox', widget(recaptcha('api2/anchor?size=normal'), 'g-recaptcha-response', '')],
    ['hcaptcha', 'its puzzle', frame(hcaptcha('challenge'))],
    ['hcaptcha', 'an empty checkbox', widget(hcaptcha('checkbox'), 'h-captcha-response', '')],
    ['arkose-funcaptcha', 'a frame', frame(vendor('client-api.arkoselabs.com', '/fc/gc/'))],
    ['arkose-funcaptcha', 'a frame from its older host', frame(vendor('funcaptcha.com', '/fc/gc/'))],
    ['datadome', 'a frame', frame(datadome('fe'))],
    ['px-human', 'its element', HOLD],
    ['aws-waf', 'a captcha header', answer(405, { 'x-amzn-waf-action': 'captcha' })],
    ['aws-waf', 'a challenge header and no body', answer(202, { 'x-amzn-waf-action': 'challenge' }, '')],
    ['akamai', 'its container', '<div id=sec-if-cpt-container>Checking</div>'],
    ['akamai', 'its frame', '<iframe id=sec-cpt-if></iframe>'],
    ['imperva', 'a frame', frame(vendor(undefined, '/_Incapsula_Resource?CWUDNSAI=1'))],
    ['vercel', 'its header', answer(429, { 'x-vercel-mitigated': 'challenge' })],
  ],
)('%s is recognised by %s', async (name, _, page) => {
  expect(await wallOn(page)).toMatchObject({ name, kind: 'challenge', hint: expect.stringContaining('showBrowser') });
});

tiered(
  [['akamai', answer(403, {}, `<title>Access Denied</title><h1>Access Denied</h1>${REFERENCE}`)]],
  [['datadome', frame(datadome('bv'))]],
)('a ban by %s is not for a person to clear', async (name, page) => {
  const blocked = await wallOn(page);
  expect(blocked).toMatchObject({ name, kind: 'denied', hint: expect.stringContaining('a person cannot') });
  expect(blocked.hint).not.toContain('showBrowser');
});

tiered(
  [
    ['a parked reCAPTCHA puzzle', parked(recaptcha('api2/bframe'))],
    ['next to nothing', ''],
  ],
  [
    ["Cloudflare's scripts and ray", answer(200, { 'cf-ray': '8a' }, script('/cdn-cgi/challenge-platform/main.js'))],
    ['the title "Just a moment"', '<title>Just a moment...</title><p>A poem about _cf_chl_opt'],
    ["Turnstile's box and script", `<div class=cf-turnstile></div>${script(turnstile)}`],
    ['an invisible Turnstile', turnstileWidget('', 'width:0;height:0')],
    ['a solved Turnstile', turnstileWidget('token')],
    ["reCAPTCHA's badge", widget(recaptcha('api2/anchor?size=invisible'), 'g-recaptcha-response', '')],
    ['a solved reCAPTCHA', widget(recaptcha('api2/anchor?size=normal'), 'g-recaptcha-response', 'token')],
    ['an invisible hCaptcha', frame(hcaptcha('checkbox-invisible')) + parked(hcaptcha('challenge'))],
    ['a solved hCaptcha', widget(hcaptcha('checkbox'), 'h-captcha-response', 'token')],
    ["Arkose's script", script(vendor('client-api.arkoselabs.com', '/v2/api.js'))],
    ["DataDome's tag", answer(200, { 'x-datadome': 'protected', 'set-cookie': 'datadome=a' }, script('/tags.js'))],
    [
      "HUMAN's sensor",
      answer(200, { 'set-cookie': '_px3=a' }, `<script>_pxAppId='PX'</script><div hidden>${HOLD}</div>`),
    ],
    ["AWS's token", answer(200, { 'set-cookie': 'aws-waf-token=a' }, script(vendor('a.awswaf.com', '/challenge.js')))],
    ["Akamai's sensor", answer(200, { 'set-cookie': '_abck=a' }, script('/akam/13/a'))],
    ['its own "Access Denied"', answer(403, {}, '<title>Access Denied</title>Ask your manager')],
    ['advice on "Access Denied"', `<title>Access Denied, explained</title>${REFERENCE}`],
    ["Imperva's script", answer(200, { 'set-cookie': 'incap_ses_1=a' }, script('/_Incapsula_Resource?SWJIYLWA=1'))],
    [
      'look-alike hosts',
      ['notarkoselabs.com', 'funcaptcha.com.example'].map((host) => frame(vendor(host, '/a'))).join(''),
    ],
    ["a challenge in someone else's frame", frame(publish(site, answer(403, { 'cf-mitigated': 'challenge' })))],
  ],
)('a page with %s is no wall', async (_, page) => {
  expect(await wallOn(page)).toBeUndefined();
});

describe('a frame', () => {
  const wrapper = publish(site, frame(vendor(undefined, '/_Incapsula_Resource')), '/wrapper', 'forms.example');

  test("inside another site's frame is visible", async () => {
    expect(await wallOn(frame(wrapper))).toMatchObject({ name: 'imperva' });
  });

  thorough.each([
    ['behind a transparent shadow host', `<div style="opacity:0">${turnstileWidget('')}</div>`],
    ["inside another site's hidden frame", frame(wrapper, 'visibility:hidden')],
  ])('%s is not visible', async (_, page) => {
    expect(await wallOn(page)).toBeUndefined();
  });
});

test('the verdict follows a widget as it is solved, reset and removed', async () => {
  await lane.go(publish(site, turnstileWidget('')));
  const after = async (code) => (await lane.script(`await page.evaluate(() => { ${code} })`)).blocked?.name;
  expect(await after("document.querySelector('input').value = 'token'")).toBeUndefined();
  expect(await after("document.querySelector('input').value = ''")).toBe('cloudflare-turnstile');
  expect(await after("document.querySelector('div').remove()")).toBeUndefined();
});

thorough('a frame that changes process is still followed', async () => {
  await lane.go(publish(site, frame(turnstile)));
  const send = (url) =>
    lane.script(`await page.evaluate((url) => new Promise((onload) => {
      Object.assign(document.querySelector('iframe'), { onload: () => onload(), src: url });
    }), ${JSON.stringify(url)})`);
  expect((await send(vendor(undefined, '/_Incapsula_Resource'))).blocked?.name).toBe('imperva');
  expect((await send(hcaptcha('challenge'))).blocked?.name).toBe('hcaptcha');
  expect((await send('about:blank')).blocked).toBeUndefined();
});

thorough.each([
  ['vercel', answer(200, { 'x-vercel-mitigated': 'challenge' }, '')],
  ['hcaptcha', frame(hcaptcha('challenge'))],
])('%s is still there on a page from the back/forward cache', async (name, page) => {
  await lane.go(publish(site, page));
  await lane.script(
    "await page.evaluate(() => { addEventListener('pageshow', (e) => { window.kept = e.persisted }) })",
  );
  expect((await lane.go(publish(site, 'Elsewhere'))).blocked).toBeUndefined();
  await lane.script("await page.goBack({ waitUntil: 'commit' })");
  const { returned, blocked } = await lane.script(`const cdp = await context.newCDPSession(page);
    return (await cdp.send('Runtime.evaluate', { expression: 'window.kept' })).result.value`);
  expect({ returned, name: blocked?.name }).toEqual({ returned: true, name });
});

thorough('a captcha on a sign-in form is reported first', async () => {
  const { blocked } = await lane.go(publish(site, PASSWORD_FORM + turnstileWidget(''), '/login'));
  expect(blocked.name).toBe('cloudflare-turnstile');
});
