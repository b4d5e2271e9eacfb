import { setTimeout as sleep } from 'node:timers/promises';
import { faultsFor } from './faults.mjs';
import { LANES } from './workload.mjs';

/** The age at which a cookie is promised to be on the disk. */
const SAFE_MS = 2000;
const RECOVERY_MS = 180_000;

/** Shows the login that the browser has, and gives it a new one that has no expiry. */
export const loginPage = (request, response) => {
  const login = new URL(request.url, 'http://site').searchParams.get('login');
  response.writeHead(200, { 'content-type': 'text/html', ...(login && { 'set-cookie': `login=${login}; HttpOnly` }) });
  response.end(`had ${request.headers.cookie}`);
};

/** Signs in, waits, injects a fault and checks the login, round after round until `signal`. Returns the faults' names. */
export async function injectFaults({ fixture, workload, random, settings, say }, signal) {
  const faultLane = await workload.openLane(LANES, {});
  const faults = faultsFor({ fixture, workload, faultLane, random, settings });
  const visit = async (query) => {
    for (const deadline = Date.now() + RECOVERY_MS; Date.now() < deadline; await sleep(200)) {
      const { code, text } = await workload.call(faultLane, 'navigate', { url: fixture.site.url(`/login${query}`) });
      if (code === 'ok' && text.includes('"had ')) return text;
    }
    throw new Error(`Pillion did not recover within ${RECOVERY_MS / 1000} s`);
  };

  const injected = [];
  let remaining = [];
  for (let round = 1; !signal.aborted; round++) {
    await visit(`?login=${round}`);
    await sleep(SAFE_MS + random.below(1000));
    // Faults are drawn without replacement, so that none comes twice before each has come once.
    if (remaining.length === 0) remaining = Object.keys(faults);
    const [name] = remaining.splice(random.below(remaining.length), 1);
    say(`${workload.calls} calls: ${name}`);
    await faults[name]();
    injected.push(name);
    const seen = await visit('');
    if (!seen.includes(`"had login=${round}"`)) workload.reportProblem(`lost login ${round} after ${name}: ${seen}`);
  }
  return injected;
}
