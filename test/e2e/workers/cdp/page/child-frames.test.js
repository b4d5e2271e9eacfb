import { expect, onTestFinished } from 'vitest';
import { openPage } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({
  '/saving': `<p id=status>Saving</p><script>
    onmessage = () => { const request = new XMLHttpRequest(); request.open('GET', '/held', false); request.send(); };
  </script>`,
});

/** A page whose cross-site frame shows "Saving", and answers nothing until the test ends. */
async function pageWithBusyFrame() {
  const held = new Promise((resolve) => {
    shared.site.pages['/held'] = (_, response) => resolve(response);
  });
  const page = await openPage(
    shared,
    `<h1>Order</h1><iframe src="${shared.site.url('/saving', 'localhost')}"></iframe>`,
  );
  await page.act({ do: 'wait', text: 'Saving' });
  await page.evaluate('frames[0].postMessage(1, "*")');
  const response = await held;
  onTestFinished(() => response.end());
  return page;
}

thorough.each([{ text: 'Saving' }, { selector: '#status' }])(
  'wait does not call %j gone in a busy frame',
  async (what) => {
    const page = await pageWithBusyFrame();
    const { line } = await failure(page.act({ do: 'wait', ...what, gone: true, timeoutSeconds: 5.5 }));
    expect(line).toMatch(/^\[WAIT_TIMEOUT\] it is not known whether .* did not answer/);
  },
);

thorough('a query does not call what is in a busy frame absent', async () => {
  const report = await (await pageWithBusyFrame()).observe({ query: 'saving' });
  expect(report).toMatch(/^notice "the frame e\d+ did not answer[\s\S]*^more 0 matches in what is drawn/m);
});

thorough('a selector is not said to match nothing in a busy frame', async () => {
  const { line } = await failure((await pageWithBusyFrame()).act({ do: 'click', selector: '#status' }));
  expect(line).toContain('[NOT_FOUND] a frame did not answer');
});
