import { codedError } from '../../../core/fault.ts';
import { ORPHAN, type TabId } from '../../../core/tabs.ts';
import { count } from '../../../core/text.ts';
import type { BoundedLog } from '../services/logs/bounded-log.ts';
import { redact } from '../services/redaction/redact.ts';
import type { Tab } from '../targets/tab.ts';
import type { CallScope } from './call-scope.ts';
import { headOf } from './report/head.ts';

/** How long a page may take to add to its logs, before they are given as they are. */
export const LOG_ANSWER_MS = 2000;

/** Gives the logs of the call's lane, with their mask and head, even if the page is stuck. */
export async function openLogs(scope: CallScope) {
  const { services, lane, page, secrets } = scope;
  if (lane.id === ORPHAN)
    throw codedError('REFUSED', 'tabs that a person opened are not recorded', 'use a lane of your own');
  const frames = page.injectedScripts().map(({ frame }) => frame);
  await services.recorder.notePasswords(page.tab, frames, LOG_ANSWER_MS);
  const logs = services.recorder.of(lane.id);
  const mask = logs.maskWith(secrets);
  // The head has the tab's address, in which a form may have put a password.
  const head = await headOf(scope, { clean: (text) => redact(mask(text)) });
  return { logs, mask, head };
}

/** Picks the entries of the call's tab, its popups and closed tabs, which a call could not otherwise reach. */
export function inScope<Entry extends { id: number; tab: TabId }>(
  scope: CallScope,
  log: BoundedLog<Entry>,
  noun: string,
) {
  const { lane, page } = scope;
  const others = lane.tabs().filter((tab) => !descendsFrom(tab, page.tab));
  const entries = log.all();
  const elsewhere = others.flatMap(({ id }) => {
    const { length } = entries.filter(({ tab }) => tab === id);
    return length > 0 ? [`${id} ${length}`] : [];
  });
  return {
    own: entries.filter(({ tab }) => !others.some(({ id }) => id === tab)),
    notes: [
      ...(elsewhere.length > 0 ? [`other tabs: ${elsewhere.join(', ')} -- pass tab`] : []),
      ...(log.dropped > 0 ? [`dropped ${count(log.dropped, `older ${noun}`)} -- the log keeps the latest`] : []),
    ],
  };
}

export function descendsFrom(tab: Tab | undefined, ancestor: Tab): boolean {
  return !!tab && (tab === ancestor || descendsFrom(tab.opener, ancestor));
}
