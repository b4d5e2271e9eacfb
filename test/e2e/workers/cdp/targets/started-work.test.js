import { describe, expect, test } from 'vitest';
import { click } from '../../../../support/input.js';
import { openPage } from '../../../../support/pages.js';
import { codeOf, failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

// A call that is given up stops what it started itself, and nothing else.

const shared = sharePillion({});
let paths = 0;
const newPath = () => `/held-${++paths}`;
const arrive = (response, html) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);

/** Starts a call. The function that it returns cancels it. */
function cancellable(lane, tool, args) {
  const controller = new AbortController();
  const call = failure(lane.text(tool, args, { signal: controller.signal }));
  return () => {
    controller.abort();
    return call;
  };
}

/** Code that keeps the page's thread until the site answers `path` with "stop", and then sets the title. */
const workUntilTold = (path) => `for (let told; told !== 'stop'; ) {
    const request = new XMLHttpRequest(); request.open('GET', '${path}', false); request.send(); told = request.responseText;
    for (const start = performance.now(); performance.now() - start < 20; );
  }
  document.title = 'Finished'`;

/** A page whose own long work begins with `begin()`, and ends with `finish()`. */
async function openWorkingPage(args) {
  const [start, work] = [newPath(), newPath()];
  const starting = shared.site.hold(start);
  let answer = 'go on';
  shared.site.pages[work] = (_, response) => setTimeout(() => response.end(answer), 100);
  shared.site.pages[`${work}/page`] =
    `<script>new EventSource('${start}').onmessage = () => { ${workUntilTold(work)} }</script>`;
  const lane = await shared.laneAt(`${work}/page`, args);
  return Object.assign(lane, {
    async begin() {
      (await starting).writeHead(200, { 'content-type': 'text/event-stream' }).write('data: go\n\n');
      await shared.site.saw(work);
    },
    finish() {
      answer = 'stop';
    },
  });
}

describe("the page's own long work", () => {
  thorough('outlasts an expression that waits for it, and one that polls for its end', async () => {
    const [reading, polling] = [await openWorkingPage({ readOnly: true }), await openWorkingPage()];
    const poll = `fetch('/polling'); while (!document.title) await new Promise((go) => setTimeout(go, 50)); document.title`;
    // Progress comes every second, and an expression's own loop would have been ended by the fourteenth.
    const titleOf = (page, expression) =>
      page.call('evaluate', { expression }, { onprogress: ({ progress }) => progress > 14 && page.finish() });
    const polled = titleOf(polling, poll);
    await shared.site.saw('/polling');
    await Promise.all([reading.begin(), polling.begin()]);
    const replies = await Promise.all([titleOf(reading, 'document.title'), polled]);
    expect(replies.map(({ returned }) => returned)).toEqual(['Finished', 'Finished']);
  });

  thorough.for([
    ['observe', {}],
    ['evaluate', { expression: 'document.title' }],
  ])('outlasts a cancelled %s, and the next reply says so', async ([tool, args]) => {
    const page = await openWorkingPage();
    await page.begin();
    const controller = new AbortController();
    await failure(page.text(tool, args, { signal: controller.signal, onprogress: () => controller.abort() }));
    // This call needs nothing of the page, and runs once the cancelled one has been dealt with.
    expect(await page.text('traffic')).toContain("was left busy with the page's own code");
    page.finish();
    expect(await page.evaluate('document.title')).toBe('Finished');
  });

  thorough('outlasts a script that fails or runs out of time', async () => {
    const page = await openWorkingPage();
    await page.script('');
    await page.begin();
    const failed = [
      await failure(page.script('throw new Error("typo")', { checkWall: false })),
      await failure(page.script('return page.title()', { timeoutSeconds: 1, checkWall: false })),
    ];
    expect(failed.map(({ notices }) => notices)).toEqual(Array(2).fill([expect.stringContaining('left busy')]));
    page.finish();
    expect(await page.evaluate('document.title')).toBe('Finished');
  });
});

describe('a form that is on its way', () => {
  async function expectAnswerArrives([tool, args]) {
    const path = newPath();
    const paying = shared.site.hold(path);
    const page = await openPage(shared, `<form method=post action=${path}><button>Pay</button></form>`);
    const cancel = cancellable(page, tool, args);
    const response = await paying;
    await cancel();
    expect(await page.text('traffic')).toContain('was left still waiting for its next page');
    arrive(response, '<h1>Paid</h1>');
    expect(await page.act({ do: 'wait', text: 'Paid' })).toContain('Paid');
    expect(shared.site.requests.filter((each) => each === path)).toHaveLength(1);
  }

  test('gets its answer though the act that sent it is cancelled', () =>
    expectAnswerArrives(['act', { steps: [click()] }]));

  thorough('gets its answer though the script that sent it is cancelled', () =>
    expectAnswerArrives(['script', { source: `await page.click('button'); await page.waitForSelector('h1')` }]),
  );
});

describe('the next reply says that', () => {
  test('a cancelled navigation was stopped', async () => {
    const [path, page] = [newPath(), await openPage(shared, '<title>Kept</title>')];
    const slow = shared.site.hold(path);
    const cancel = cancellable(page, 'navigate', { url: shared.site.url(path) });
    await slow;
    await cancel();
    expect(await page.observe()).toMatch(/"Kept".*\nnotice "stopped the navigation that navigate began/);
  });

  thorough('a cancelled expression may go on, if it was only waiting', async () => {
    const [path, page] = [newPath(), await openPage(shared, '')];
    const held = shared.site.hold(path);
    const cancel = cancellable(page, 'evaluate', { expression: `await fetch('${path}'); 1` });
    await held;
    await cancel();
    expect(await page.observe()).toContain('is waiting for something, and may go on');
  });

  thorough.for([
    ['at once', ''],
    ['after an await', 'await new Promise((go) => setTimeout(go));'],
  ])("a cancelled expression's loop was ended, which began %s", async ([, before]) => {
    const [path, page] = [newPath(), await openPage(shared, '')];
    const cancel = cancellable(page, 'evaluate', {
      expression: `${before} navigator.sendBeacon('${path}'); for (;;);`,
    });
    await shared.site.saw(path);
    await cancel();
    expect(await page.observe()).toContain('ended the code that evaluate was running');
  });
});

thorough("a lane's first script leaves an open dialog to be answered", async () => {
  const page = await openPage(shared, `<button onclick="document.title = confirm('Sure?')">Go</button>`);
  await page.act(click());
  expect(await codeOf(page.script('return 1'))).toBe('DIALOG_OPEN');
  await page.act({ do: 'dialog', accept: true });
  expect(await page.run('return page.title()')).toBe('true');
});
