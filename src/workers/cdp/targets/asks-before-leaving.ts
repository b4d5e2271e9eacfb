import { withTimeout } from '../../../core/time.ts';
import { ignoreInterrupted } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import { CALL_GROUP } from './injected-script.ts';
import { ANSWER_MS, type Tab } from './tab.ts';

/** Whether leaving the tab's page may open a `beforeunload` dialog. A page that does not answer may. */
export async function asksBeforeLeaving(tab: Tab): Promise<boolean> {
  const answers = Promise.all(tab.frameSessions().map(listensForUnload)).catch(ignoreInterrupted);
  return (await withTimeout(ANSWER_MS, answers))?.includes(true) ?? true;
}

async function listensForUnload(session: Session): Promise<boolean> {
  const { objectId } = (await session.send('Runtime.evaluate', { expression: 'window', objectGroup: CALL_GROUP }))
    .result;
  const found = objectId ? await session.send('DOMDebugger.getEventListeners', { objectId }) : undefined;
  return found?.listeners.some(({ type }) => type === 'beforeunload') ?? false;
}
