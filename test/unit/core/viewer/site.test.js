import { expect, test } from 'vitest';
import { isExposed, siteOf, webAddress } from '../../../../src/core/viewer/site.ts';

test.for([
  ['https://bank.example:pw@other.example/login', 'https://other.example'],
  ['https://аррӏе.example/', 'https://xn--80ak6aa92e.example'],
  ['blob:https://shop.example/1234', 'https://shop.example'],
  ['data:text/html,https://bank.example', 'data:'],
  ['about:blank#https://bank.example', 'about:blank'],
])('the site of %s is %s', ([url, site]) => expect(siteOf(url)).toBe(site));

test.for([
  [' shop.example/a ', 'https://shop.example/a'],
  ['shop.example:8443', 'https://shop.example:8443/'],
  ['localhost:3000/in', 'http://localhost:3000/in'],
  ['app.localhost', 'http://app.localhost/'],
  ['localhost.example', 'https://localhost.example/'],
  ['javascript:alert(1)', undefined],
  ['file:///tmp', undefined],
  ['', undefined],
])('typing "%s" goes to %s', ([typed, address]) => expect(webAddress(typed)).toBe(address));

test.for([
  ['http://shop.example', true],
  ['https://shop.example', false],
  ['http://localhost:3000', false],
  ['about:blank', false],
])('what is typed on %s can be read on its way: %s', ([site, exposed]) => expect(isExposed(site)).toBe(exposed));
