import { expect } from 'vitest';
import { startSignedIn } from '../../../../support/signed-in.js';
import { thorough } from '../../../../support/thorough.js';

// The first lane of a headless Chrome is given the tab that Chrome started with, which is also what keeps Chrome open.

async function chromeOutlivesItsFirstTab(close) {
  const { lane, go, pids } = await startSignedIn({ PILLION_SCREEN: '900x700' });
  await close(lane);
  const { chrome } = await pids();
  expect(await go('/who')).toMatch(/^tab .*\npage\n"user=ann"$/);
  expect(await lane.evaluate('[innerWidth, innerHeight]')).toEqual([900, 700]);
  expect(await lane.call('listTabs')).toHaveLength(1);
  expect((await pids()).chrome).toBe(chrome);
}

thorough('Chrome and its cookies stay when closeAllTabs closes the first tab at once', () =>
  chromeOutlivesItsFirstTab((lane) => lane.call('closeAllTabs')),
);

thorough('Chrome and its cookies stay when a script closes the first tab at once', () =>
  chromeOutlivesItsFirstTab((lane) => lane.run('await page.close()')),
);
