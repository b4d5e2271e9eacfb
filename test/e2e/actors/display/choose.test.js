import { expect, test } from 'vitest';
import { lineOf } from '../../../support/pillion.js';
import { ownPillion } from '../../../support/shared.js';

const statusUnder = async (settings) => (await ownPillion(settings).connect()).json('browserStatus');

test('auto chooses a hidden display', async () => {
  const { display } = await statusUnder({ PILLION_DISPLAY: '' });
  expect(display).toMatch(process.getuid() === 0 ? 'xvnc' : /^(sway|xvnc)$/);
});

test('without the display programs, auto falls back to headless and says why', async () => {
  expect(await statusUnder({ PILLION_DISPLAY: '', PATH: '/nowhere' })).toMatchObject({
    display: 'headless',
    displayWhy: expect.stringContaining('openbox'),
  });
});

test('without the display programs, xvnc says what to install', async () => {
  const lane = await (await ownPillion({ PILLION_DISPLAY: 'xvnc', PATH: '/nowhere' }).connect()).lane();
  expect(await lineOf(lane.text('observe'))).toMatch(/^\[DISPLAY_NOT_FOUND\] .*tigervnc/);
});
