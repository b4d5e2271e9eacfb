import { expect, test } from 'vitest';
import { chooseDisplay } from '../../../../src/actors/display/choose.ts';
import { lackOf } from '../../../../src/actors/display/programs.ts';
import { linux } from '../../../../src/platform/linux.ts';
import { macos } from '../../../../src/platform/macos.ts';
import { windows } from '../../../../src/platform/windows.ts';

test.each(Object.entries({ macos, windows }))('auto on %s is the desktop', (_, platform) => {
  expect(chooseDisplay('auto', platform, false)).toEqual({ kind: 'desktop', why: 'a hidden display needs Linux' });
});

test.skipIf(lackOf('xvnc'))('auto for root on Linux is Xvnc', () => {
  const why = expect.stringContaining('not sway: it refuses root');
  expect(chooseDisplay('auto', linux, true)).toEqual({ kind: 'xvnc', why });
});
