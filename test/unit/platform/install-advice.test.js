import { expect, test } from 'vitest';
import { distributionNames, installAdvice, sandboxAdvice } from '../../../src/platform/install-advice.ts';

test.for([
  ['PRETTY_NAME="Debian"\nVERSION_ID="12"\nID=debian\n', 'apt install chromium)', 'apt install tigervnc-standalone'],
  ['ID=ubuntu\nID_LIKE=debian\n', "Google's .deb", 'apt install tigervnc-standalone'],
  ['ID=linuxmint\r\nID_LIKE="ubuntu debian"\r\n', 'apt install chromium)', 'apt install tigervnc-standalone'],
  ['ID="rocky"\nID_LIKE="rhel centos fedora"\n', 'dnf install chromium)', 'dnf install /usr/bin/Xvnc'],
  ["ID=manjaro\nID_LIKE='arch'", 'pacman -S chromium)', 'pacman -S tigervnc'],
])('the advice fits %j', ([osRelease, browser, display]) => {
  const system = distributionNames(osRelease);
  expect(installAdvice('browser', system)).toContain(browser);
  expect(installAdvice('xvnc', system)).toContain(display);
});

test("no system is given another's command", () => {
  for (const system of [['darwin'], distributionNames('ID=nixos')]) {
    expect(installAdvice('browser', system)).toBe('install Chrome or Chromium');
    expect(sandboxAdvice(system)).not.toContain('apt');
  }
  expect(sandboxAdvice(['debian'])).toContain('apt install chromium-sandbox');
  expect(sandboxAdvice(['ubuntu', 'debian'])).toContain('AppArmor');
});
