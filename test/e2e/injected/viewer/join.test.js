import { expect, test } from 'vitest';
import { useInjectedPage } from '../../../support/injected.js';

const open = useInjectedPage();

/** A page that records the keys that reach it. While a viewer has joined, the marker key (Pause) does not. */
const PAGE = '<script>keys = []; onkeydown = ({ key }) => keys.push(key)</script>';
const MARKER = [{ type: 'marker' }];

test('a viewer can join and leave the same document repeatedly', async () => {
  const { page, evaluate } = await open(PAGE);
  for (const round of [1, 2]) {
    await evaluate('injected.joinViewer(1)');
    await page.keyboard.press('Pause');
    expect(await evaluate('injected.nextViewerReports(1)')).toEqual(MARKER);
    await evaluate('injected.leaveViewer(1)');
    await page.keyboard.press('Pause');
    expect(await page.evaluate('keys.length')).toBe(round);
  }
});

test('a viewer that leaves does not take the listeners of one that has joined since', async () => {
  const { page, evaluate } = await open(PAGE);
  await evaluate('injected.joinViewer(1); injected.joinViewer(2); injected.leaveViewer(1)');
  await page.keyboard.press('Pause');
  expect(await evaluate('injected.nextViewerReports(2)')).toEqual(MARKER);
});

test('leaving ends the wait for reports', async () => {
  const { evaluate } = await open(PAGE);
  await evaluate('injected.joinViewer(1); var waiting = injected.nextViewerReports(1); injected.leaveViewer(1)');
  expect(await evaluate('waiting')).toEqual([]);
});
