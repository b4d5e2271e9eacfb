import { expect, test } from 'vitest';
import { waitForReply } from '../../../../../support/logs.js';
import { openPage, respond } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const script = (source) => respond(source, { type: 'text/javascript' });

const shared = sharePillion({
  '/noisy.js': script('console.log("in worker", { n: 1 });\nthrow new Error("worker broke")'),
  '/noisy': '<script>console.warn("in frame", { n: 2 });\nnull.x</script>',
  '/landing': '<title>Landed</title>',
});
const url = (...where) => shared.site.url(...where);

const NOISY = `<script>console.log('first %s', 'of all', { a: 1, apiKey: 'LEAK' }, [1, 'b']);
console.debug('fine print'); console.log('token', 'LEAK'); for (const _ of 'abc') console.warn('again\\ntab t9');
Promise.reject(new TypeError('refused'));
throw new Error('broke')</script><img src="/missing.png">`;

test("records a page's, a frame's and a worker's messages and errors from the start, with their locations", async () => {
  const page = await openPage(
    shared,
    `${NOISY}<script>new Worker('/noisy.js')</script><iframe src="${url('/noisy', 'localhost')}"></iframe>`,
  );
  const log = await waitForReply(page, 'console', /^(?=[\s\S]*worker broke)(?=[\s\S]*Cannot read)/);
  for (const line of [
    `info "first of all {a: 1, apiKey: '[redacted]'} [1, 'b']" at "${page.url}:1:32"`,
    `warning "again\\ntab t9" at "${page.url}:2:91" times=3`,
    `error "Uncaught Error: broke\\n    at ${page.url}:4:7" at "${page.url}:4:7"`,
    'error "Uncaught (in promise) TypeError: refused',
    `warning "in frame {n: 2}" at "${url('/noisy', 'localhost')}:1:32" from=frame`,
    `info "in worker {n: 1}" at "${url('/noisy.js')}:1:9" from=worker`,
    `error "Uncaught Error: worker broke" at "${url('/noisy.js')}:2" from=worker`,
    `404 (Not Found)" at "${url('/missing.png')}" from=browser`,
  ])
    expect(log).toContain(line);
  expect(log).not.toContain('LEAK');
});

test('level leaves out the less severe messages, and clear removes them all', async () => {
  const page = await openPage(
    shared,
    `<script>for (const level of ['debug', 'info', 'warn', 'error']) console[level]('said')</script>`,
  );
  const log = await page.text('console', { level: 'warn', clear: true });
  expect(log.match(/^\w+(?= "said")/gm)).toEqual(['warning', 'error']);
  expect(await page.text('console')).toContain('console 0 messages');
});

thorough('records each message once, even after a page is restored by going back', async () => {
  shared.site.pages['/early'] = `${NOISY}<script>console.log('load', Math.random())</script>`;
  const lane = await shared.laneAt('/early');
  const log = await lane.text('console');
  expect(log.match(/first of all \{a: 1,|Uncaught Error: broke/g)).toHaveLength(2);
  await lane.text('navigate', { url: url('/landing') });
  await lane.text('navigate', { url: 'back' });
  const loads = (await lane.text('console')).match(/"load [\d.]+/g);
  expect(loads).toEqual([...new Set(loads)]);
});

test('cannot be detected by a cross-site frame or a worker', async () => {
  const SENSE = `(() => { let sensed = false; Error.prepareStackTrace = () => { sensed = true }; console.debug(new Error()); return sensed })()`;
  shared.site.pages['/sense'] = `<script>parent.postMessage(${SENSE}, '*')</script>`;
  shared.site.pages['/sense.js'] = script(`postMessage(${SENSE})`);
  const page = await openPage(shared, 'hello');
  const sensed = await page.evaluate(`
      const message = (target) => new Promise((resolve) => { target.onmessage = ({ data }) => resolve(data) });
      document.body.innerHTML = '<iframe src="${url('/sense', 'localhost')}"></iframe>';
      Promise.all([message(window), message(new Worker('/sense.js')), ${SENSE}])`);
  // The top document can detect it once a page tool has run there, which shows that the probe works.
  expect(sensed).toEqual([false, false, true]);
});
