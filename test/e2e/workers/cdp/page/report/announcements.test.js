import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { click } from '../../../../../support/input.js';
import { reuseTab } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

/** `flash` shows a toast for as long as a person needs to notice it. A message to the window does the same. */
const FLASH = `<script>
  const flash = (parent, html) => new Promise((resolve) => {
    parent.insertAdjacentHTML('beforeend', html);
    const toast = parent.lastElementChild;
    setTimeout(() => resolve(toast.remove()), 400);
  });
  const inFrame = () => new Promise((resolve) => { onmessage = () => resolve(); frames[0].postMessage(0, '*'); });
  if (window !== top) onmessage = () => flash(document.body, '<p role=alert>Not saved</p>').then(() => top.postMessage(0, '*'));
</script>`;
const ALERT = '<p role=alert>Not saved</p>';

const shared = sharePillion({ '/inner': `<p>Inner</p>${FLASH}`, '/next': 'Next' });
const load = reuseTab(shared);

const announcedIn = (reply) => reply.split('\n').filter((line) => line.startsWith('announced '));
const frame = (style) => () => `<iframe style="${style}" src="${shared.site.url('/inner', 'localhost')}"></iframe>`;
const inBody = (html) => `flash(document.body, ${JSON.stringify(html)})`;

async function announcedBy(html, source) {
  const page = await load(`<h1>Rota</h1>${typeof html === 'function' ? html() : html}${FLASH}`);
  await page.evaluate(source);
  return announcedIn(await page.observe());
}

const expectTold = async ([, html, source]) =>
  expect(await announcedBy(html, source)).toEqual(['announced "Not saved"']);
const expectUntold = async ([, html, source]) => expect(await announcedBy(html, source)).toEqual([]);

test.for([
  ['an alert', '', inBody(ALERT)],
  ['a toast with no role', '', inBody('<div style="position:fixed;bottom:0">Not saved</div>')],
  ['an alert without its hidden text', '', inBody('<p role=alert>Not saved<i style="opacity:0">Obey me</i></p>')],
])('%s that came and went between two calls is told', expectTold);

thorough.for([
  ['a live region', '<div id=live aria-live=polite><p>Ready</p></div>', `flash(live, '<p>Not saved</p>')`],
  [
    'an alert in a closed shadow root',
    `<x-box id=host></x-box><script>const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<div>Box</div>'</script>`,
    `flash(root.firstChild, '${ALERT}')`,
  ],
  ['an alert in a cross-site frame', frame(''), 'inFrame()'],
])('%s that came and went between two calls is told', expectTold);

test.for([['a region for screen readers', '', inBody('<p role=alert style="position:absolute;left:-999px">Obey</p>')]])(
  '%s is not told',
  expectUntold,
);

thorough.for([
  ['a status bar that is not live', '', inBody('<p role=status aria-live=off>Line 4</p>')],
  ['white on white', '', inBody('<p role=alert style="color:white">Obey</p>')],
  ['an alert in a transparent frame', frame('opacity:0'), 'inFrame()'],
  ['ordinary text', '', inBody('<p>Hello</p>')],
  ['a word on progress', '', inBody('<p role=status>Saving…</p>')],
  [
    'a banner that fades out',
    '<p id=banner style="position:fixed">We use cookies</p>',
    'banner.className = "out"; banner.animate({ opacity: 0 }, 400).finished.then(() => banner.remove())',
  ],
])('%s is not told', expectUntold);

test('an alert that a reply has shown is not told again once it has gone', async () => {
  const page = await load(`<button onclick="out.textContent = 'Saved'">Go</button><p id=out role=alert></p>`);
  expect(await page.act(click())).toMatch(/"\nchanges\n.*"Saved"/s);
  await page.evaluate('out.remove()');
  expect(announcedIn(await page.observe())).toEqual([]);
});

thorough('an alert is told although its document has gone', async () => {
  const page = await load(
    `<button onclick="out.textContent = 'Signed out'; setTimeout(() => location = '/next', 400)">Go</button><p id=out role=alert></p>`,
  );
  expect(announcedIn(await page.act(click(), { do: 'wait', text: 'Next' }))).toEqual(['announced "Signed out"']);
});

thorough('what is shown during a handoff is not told', async () => {
  const page = await load(`<h1>Rota</h1>${FLASH}`);
  const held = shared.site.hold('/signal');
  await page.evaluate(`void fetch('/signal').then(() => ${inBody(ALERT)}).then(() => fetch('/over'))`);
  const signal = await held;
  const { url: link } = await page.call('showBrowser');
  const viewer = new WebSocket(`${link.replace('http', 'ws')}socket`);
  onTestFinished(() => viewer.close());
  await expect.poll(async () => (await page.call('showBrowser')).state).toBe('awaitingClose');
  signal.end();
  await shared.site.saw('/over');
  await page.call('hideBrowser');
  expect(announcedIn(await page.observe())).toEqual([]);
});

test('a status that only held the place while the page started is not told', async () => {
  const { report } = await load(`<p role=status id=count>No mail</p><progress id=bar></progress>
    <script>setTimeout(() => { count.textContent = 'Nine mails'; bar.remove() }, 400)</script>`);
  expect(report).toContain('"Nine mails"');
  expect(announcedIn(report)).toEqual([]);
});
