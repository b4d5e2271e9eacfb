import { expect, test } from 'vitest';
import { refuseUnexpanded } from '../../../src/core/unexpanded.ts';

test.for([
  ['PILLION_STATE', '$HOME/st', '"$HOME", a variable'],
  ['PILLION_STATE', `\${HOME}/st`, 'a variable'],
  ['PILLION_STATE', `\${userHome}/st`, 'a variable'],
  ['PILLION_STATE', '%USERPROFILE%\\st', '"%USERPROFILE%", a variable'],
  ['PILLION_STATE', '$env:LOCALAPPDATA\\st', 'a variable'],
  ['PILLION_STATE', '/srv/pillion-$USER', '"$USER", a variable'],
  ['PILLION_STATE', '"~/st"', 'a quote'],
  ['PILLION_STATE', '~operator/st', '~ and a name'],
  ['PILLION_CHROME', '$HOME/bin/chrome', 'a variable'],
  ['PILLION_WEBHOOK', `https://chat.example/hooks/\${TOKEN}`, 'a reference, a variable'],
  ['PILLION_SECRET_SHOP', `\${SHOP_PASSWORD}`, 'a reference, a variable'],
])('%s=%s is refused', ([name, value, cause]) => {
  expect(() => refuseUnexpanded(name, value)).toThrow(`[BAD_SETTING] ${name} `);
  expect(() => refuseUnexpanded(name, value)).toThrow(cause);
});

test.for([
  ['PILLION_STATE', '~/st'],
  ['PILLION_STATE', "/srv/the desk's 100%/st"],
  ['PILLION_STATE', '\\\\host\\c$\\st'],
  ['PILLION_WEBHOOK', 'https://chat.example/%E2%80%99/$batch'],
  ['PILLION_SECRET_SHOP', '$ECRET%PASS%'],
  ['PILLION_CHROME_ARGS', '["--lang=de"]'],
])('%s=%s is taken as it stands', ([name, value]) => {
  expect(() => refuseUnexpanded(name, value)).not.toThrow();
});
