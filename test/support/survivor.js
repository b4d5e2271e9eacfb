import { expect } from 'vitest';
import { codeOf, failure, tabOf } from './pillion.js';
import { isAlive } from './processes.js';
import { cookiePages } from './shared.js';

// For tests in which a part of Pillion fails while Chrome goes on running.

export const survivorPages = { ...cookiePages, '/': `<button onclick="this.textContent++">0</button>` };

export const buttonRef = (report, name) => report.match(new RegExp(`(e\\d+) button "${name}"`))[1];

/** Gives an isolated lane a cookie and a page that counts clicks, so that a test can check that both survive a fault. */
export async function prepareSurvivor({ pillion, site }, lane) {
  await lane.open(site.url('/set'));
  const first = await lane.open(site.url('/'));
  const { chrome, display } = (await pillion.status()).pids;
  const click = (ref, by = lane) => by.act({ do: 'click', ref });
  const oldRef = buttonRef(first, 0);
  await click(oldRef);

  /** Checks that the lane has the same tab, document and cookies, and gives its report. `by` may be another client's view of it. */
  async function expectKept(by = lane) {
    const report = await by.text('observe');
    expect(tabOf(report)).toBe(tabOf(first));
    expect(await click(buttonRef(report, 1), by)).toContain('button "2"');
    expect(await by.evaluate(`fetch('/who').then((answer) => answer.text())`)).toBe('user=ann');
    expect((await pillion.status()).pids).toMatchObject({ chrome, display });
    return report;
  }

  /** Also checks that the lane is told once that Pillion has reconnected, and that its old refs are stale. */
  async function expectReconnected() {
    const report = await expectKept();
    expect(report).toMatch(/^notice "Pillion has reconnected/m);
    expect(buttonRef(report, 1)).not.toBe(oldRef);
    expect(await codeOf(click(oldRef))).toBe('STALE_REF');
    expect(await lane.text('observe')).not.toContain('notice');
  }
  return { id: lane.id, expectKept, expectReconnected };
}

/** Starts a page tool and a script that never end. Gives a check that both failed with a code, and ran only once. */
export async function startEndlessCalls(shared, mark) {
  const { site } = shared;
  const [waiting, scripting] = [await shared.laneAt('/'), await shared.lane()];
  const calls = [
    failure(waiting.evaluate(`fetch('/${mark}-page').then(() => new Promise(() => {}))`)),
    failure(scripting.script(`await fetch('${site.url(`/${mark}-script`)}?' + process.pid); while (true);`)),
  ];
  const [[{ url }]] = await Promise.all([site.saw(`/${mark}-script`), site.saw(`/${mark}-page`)]);
  const scriptHost = url.split('?')[1];
  return async function expectFailed(code) {
    expect((await Promise.all(calls)).map(({ code }) => code)).toEqual([code, code]);
    await expect.poll(() => isAlive(scriptHost)).toBe(false);
    expect(await waiting.evaluate('location.pathname')).toBe('/');
    expect(site.requests.filter((path) => path.startsWith(`/${mark}-`))).toHaveLength(2);
  };
}
