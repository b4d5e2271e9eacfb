import { codedError, messageOf } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import type { Session } from '../connection/session.ts';
import type { Items } from '../services/contexts/storage-state.ts';
import type { CallScope } from './call-scope.ts';

const READ = `Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index))
  .map((name) => ({ name, value: localStorage.getItem(name) }))`;

export async function readLocalStorage(scope: CallScope, origins: string[]) {
  const found: { origin: string; localStorage: Items }[] = [];
  await visit(scope, origins, async (session, origin) => {
    found.push({ origin, localStorage: await run(session, READ) });
  });
  return found.filter(({ localStorage }) => localStorage.length > 0);
}

export function writeLocalStorage(scope: CallScope, origins: { origin: string; localStorage: Items }[]): Promise<void> {
  const filled = origins.filter(({ localStorage }) => localStorage.length > 0);
  return visit(scope, [...new Set(filled.map(({ origin }) => origin))], async (session, origin) => {
    const items = filled.flatMap((each) => (each.origin === origin ? each.localStorage : []));
    await run(session, `${JSON.stringify(items)}.forEach(({ name, value }) => localStorage.setItem(name, value))`);
  });
}

/** Only a document can reach its origin's storage, so a tab loads an empty one for each, without a request. */
async function visit(
  { services, lane, signal }: CallScope,
  origins: string[],
  work: (session: Session, origin: string) => Promise<void>,
): Promise<void> {
  if (origins.length === 0) return;
  const tab = await lane.openTab();
  const { session } = tab;
  services.recorder.ignore(tab);
  session.on('Fetch.requestPaused', ({ requestId }) => {
    const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
    session.post('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: '' });
  });
  try {
    await Promise.all([
      session.send('Network.setBypassServiceWorker', { bypass: true }),
      session.send('Fetch.enable', {}),
    ]);
    for (const origin of origins) {
      signal.throwIfAborted();
      try {
        const { errorText } = await session.send('Page.navigate', { url: origin });
        if (errorText) throw new Error(errorText);
        await tab.navigationEnded();
        await work(session, origin);
      } catch (cause) {
        const what = `the local storage of ${quote(origin)} cannot be used: ${quote(messageOf(cause))}`;
        throw codedError('NO_EFFECT', what, 'leave that origin out; what came before it stands', { cause });
      }
    }
  } finally {
    await services.tabs.close([tab]);
  }
}

async function run(session: Session, expression: string): Promise<Items> {
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', { expression, returnByValue: true });
  if (exceptionDetails)
    throw new Error(exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text);
  return result.value;
}
