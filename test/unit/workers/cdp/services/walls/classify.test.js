import { expect, test } from 'vitest';
import { classify } from '../../../../../../src/workers/cdp/services/walls/classify.ts';
import { field, HOME, PASSWORD, page } from '../../../../../support/wall-measurements.js';

const nameOf = (marks) => classify(page(marks), false)?.name;

test.each([
  ['https://arkoselabs.com/fc', 'arkose-funcaptcha'],
  ['https://a.b.ArkoseLabs.com.:8443/fc', 'arkose-funcaptcha'],
  ['https://notarkoselabs.com/fc', undefined],
  ['https://arkoselabs.com.example/fc', undefined],
  ['https://arkoselabs.com@shop.example/?from=arkoselabs.com', undefined],
  ['https://www.google.com/recaptcha/enterprise/anchor?size=compact', 'recaptcha'],
  ['https://www.google.com/recaptcha/api2/bframes', undefined],
  ['https://shop.example/?next=/recaptcha/api2/bframe', undefined],
  ['https://hcaptcha.com/a?frame=checkbox', 'hcaptcha'],
  ['https://shop.example/a#frame=checkbox', undefined],
  ['https://shop.example/_Incapsula_Resources', undefined],
  ['not an address', undefined],
])('a visible frame from %s is %s', (url, name) => {
  expect(nameOf({ frames: [{ url, answered: false }] })).toBe(name);
});

test.each([
  [200, { 'cf-mitigated': ' Challenge' }, 'cloudflare-interstitial'],
  [403, { 'cf-mitigated': 'no-challenge' }, undefined],
  [403, { 'x-amzn-waf-action': 'allow' }, undefined],
  [401, { 'www-authenticate': 'Bearer realm="a"\nDigest realm="a"' }, 'login-wall'],
  [401, { 'www-authenticate': 'Bearer realm="basic plan"' }, undefined],
  [407, { 'proxy-authenticate': 'Negotiate' }, 'login-wall'],
  [200, { 'www-authenticate': 'Basic realm="a"' }, undefined],
  [403, {}, undefined],
])('status %i with %j is %s', (status, headers, name) => {
  expect(nameOf({ response: { status, headers } })).toBe(name);
});

test.each([
  ['/a/SignIn/b', true],
  ['/login.aspx;session=1', true],
  ['/#!/sso', true],
  ['/logins', false],
  ['/oauth', false],
  ['/src/auth.js', false],
  ['/?next=/login', false],
  ['/manual#auth', false],
])('a password field at %s: %s', (path, wall) => {
  expect(nameOf({ url: `https://shop.example${path}`, fields: [PASSWORD] })).toBe(wall ? 'login-wall' : undefined);
});

test.each([
  ['http://shop.example/news', 'https://www.shop.example/News/index.html', false],
  ['https://shop.example/news?utm=1', 'https://shop.example/news#top', false],
  ['https://shop.example/?page=orders', 'https://shop.example/?page=enter', true],
  ['https://shop.example/#/orders', 'https://shop.example/#/enter', true],
  ['https://shop.example/', 'https://id.shop.example/', true],
])('a password field after %s led to %s: %s', (from, url, wall) => {
  expect(nameOf({ from, url, fields: [PASSWORD] })).toBe(wall ? 'login-wall' : undefined);
});

test.each([
  ['a user name', { autocomplete: 'username webauthn' }, true],
  ['a code', { names: 'verificationCode' }, true],
  ['an address to sign in with', { type: 'email', form: 'Log in' }, true],
  ['an address at a checkout', { type: 'email', form: 'Continue' }, false],
  ['a newsletter box', { type: 'email', form: 'Subscribe, or sign in' }, false],
  ['a change of password', { type: 'password', passwords: 3 }, false],
])('after a redirect, %s', (_, marks, wall) => {
  expect(nameOf({ from: `${HOME}orders`, fields: [field(marks)] })).toBe(wall ? 'login-wall' : undefined);
});

const USER = field({ names: 'pma_username' });
const saying = (form, ...fields) => fields.map((each) => ({ ...each, form }));

test.each([
  ['a user name and a password', saying('Anmelden', PASSWORD, USER), true],
  ['a password and the words of a sign-in', saying('Log in', PASSWORD), true],
  ['an address to sign in with', saying('Next Sign in', field({ type: 'email' })), true],
  ['a password alone', saying('Go', PASSWORD), false],
  ['a new account', saying('Create account or sign in', PASSWORD, USER), false],
  ['a change of password', saying('Go', PASSWORD, PASSWORD, USER), false],
  ["a mail server's settings", saying('Go', PASSWORD, USER, field({ names: 'host' })), false],
  ['a newsletter box', saying('Subscribe, or sign in', field({ type: 'email' })), false],
])('at any address, a page with nothing but %s', (_, fields, wall) => {
  expect(nameOf({ bare: true, fields })).toBe(wall ? 'login-wall' : undefined);
});

test('only a headless browser is told what to install', () => {
  const walled = page({ ids: ['px-captcha'] });
  expect(classify(walled, true).hint).toMatch(/showBrowser.*sites can tell.*tigervnc-standalone-server/);
  expect(classify(walled, false).hint).not.toContain('headless');
});
