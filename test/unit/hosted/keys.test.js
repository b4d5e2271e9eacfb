import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Keys } from '../../../src/hosted/keys.ts';

const [ann, bob] = [1, 2].map(() => randomBytes(32).toString('hex'));

test.for([
  ['with quotes and a last comma', ` "${ann}", '${bob}',`],
  ['with a byte order mark and Windows line ends', `\ufeff${ann}\r\n${bob}\r\n`],
])('keys are read %s', ([, saved]) => {
  expect(new Keys(saved).tenants).toEqual(new Keys(`${ann},${bob}`).tenants);
});

test('the key in deploy/sample.env is refused, though it is long enough', () => {
  const file = new URL('../../../deploy/sample.env', import.meta.url);
  const [, sample] = /^PILLION_API_KEYS=(.+)/m.exec(fs.readFileSync(file, 'utf8'));
  expect(sample.length).toBeGreaterThan(32);
  expect(() => new Keys(sample)).toThrow(/key 1 .* placeholder/);
});

test.for([
  ['an empty list', ' , ', /is not set/],
  ['a key with a letter outside ASCII', `${ann}é`, /outside ASCII/],
  ['a short key, which is named by its position alone,', `${ann},${'x'.repeat(31)}`, /^[^x]*key 2 [^x]* 31 characters/],
])('%s is refused', ([, saved, error]) => {
  expect(() => new Keys(saved)).toThrow(error);
});

test.for([
  [`\${A_LONG_NAME_OF_32_CHARACTERS_OR_MORE}`, /key 1 .* variable that nothing has expanded/],
  [`${ann},$A_LONG_NAME_OF_32_CHARACTERS_OR_MORE`, /key 2 .* variable/],
  [`\${PILLION_API_KEYS:?copy sample.env to .env}`, /variable/],
  ['%A_LONG_NAME_OF_32_CHARACTERS_OR_MORE%', /variable/],
  ['$(cat /run/secrets/pillion_api_keys_of_the_team)', /variable/],
  ['{{.Values.pillion.secrets.apiKeysOfTheTeam}}', /variable/],
  ['/run/secrets/pillion_api_keys_of_the_team', /is a file's path/],
  ['/home/operator/secrets/pillion/apikeys', /is a file's path/],
  ['~/.config/pillion/the-keys-of-the-whole-team', /is a file's path/],
  ['$HOME/.config/pillion/the-keys-of-the-whole-team', /is a file's path/],
  ['C:\\ProgramData\\Pillion\\KeysOfTheWholeTeam', /is a file's path/],
  ['the-keys-of-the-whole-team-for-pillion.txt', /is a file's path/],
  [`${ann}\n#${bob}`, /line 2 .* commented out/],
  [`${ann}\n# ${bob}`, /line 2 .* commented out/],
  [`${ann}\n;${bob}`, /line 2 .* commented out/],
  [`${ann}\n//${bob}`, /line 2 .* commented out/],
  [`${ann} # for the desk`, /line 1 .* has a comment/],
  [`desk=${ann},lab=${bob}`, /key 1 .* starts with a name/],
  [`desk:${ann}`, /starts with a name/],
  [`desk: ${ann}`, /starts with a name/],
  [`[${ann},${bob}]`, /starts with a bracket/],
])('what only stands for a key is refused, and not repeated: %#', ([saved, error]) => {
  expect(() => new Keys(saved)).toThrow(error);
  expect(() => new Keys(saved)).not.toThrow(new RegExp(`${ann}|${bob}|LONG_NAME|team`));
});

test('random keys are taken in every usual encoding, slashes included', () => {
  for (let seed = 0; seed < 2000; seed++) {
    const bytes = createHash('sha256').update(String(seed)).digest();
    const keys = ['hex', 'base64', 'base64url'].map((encoding) => bytes.toString(encoding));
    expect(new Keys(keys.join()).tenants).toHaveLength(3);
  }
});
