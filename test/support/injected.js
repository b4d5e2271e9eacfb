import fs from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { launchPerson } from './chromium.js';

/**
 * Gives a test file one page in which to call the in-page bundle directly, with no supervisor or worker. `open(html)`
 * loads a document, and evaluates the bundle in an isolated world of it, as the worker does.
 */
export function useInjectedPage() {
  const source = fs.readFileSync(new URL('../../dist/injected.js', import.meta.url), 'utf8');
  let [browser, page, session] = [];
  beforeAll(async () => {
    browser = await launchPerson();
    page = await browser.newPage();
    session = await page.context().newCDPSession(page);
  });
  afterAll(() => browser?.close());

  return async function open(html) {
    await page.goto(`data:text/html,${encodeURIComponent(`<!doctype html>${html}`)}`);
    const { frameTree } = await session.send('Page.getFrameTree');
    const world = await session.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id });
    /** Evaluates an expression in which `injected` holds the bundle's exports. */
    const evaluate = async (expression) => {
      const request = { expression, contextId: world.executionContextId, returnByValue: true, awaitPromise: true };
      const { result, exceptionDetails } = await session.send('Runtime.evaluate', request);
      if (exceptionDetails) throw new Error(result.description ?? result.value);
      return result.value;
    };
    await evaluate(`var injected = ${source}; undefined`);
    return { page, evaluate };
  };
}
