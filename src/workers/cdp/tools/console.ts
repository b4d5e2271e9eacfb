import { LEVELS } from '../../../core/page/log-filters.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { withTimeout } from '../../../core/time.ts';
import type { CallScope } from '../page/call-scope.ts';
import { descendsFrom, inScope, LOG_ANSWER_MS, openLogs } from '../page/open-logs.ts';
import { consoleLines } from '../services/console/console-text.ts';

export async function consoleLog(scope: CallScope, wanted: PageArguments['console']): Promise<PageOutcome> {
  const { level = 'debug', clear } = wanted;
  const { services, lane, page } = scope;
  const { logs, mask, head } = await openLogs(scope);
  const tabs = lane.tabs().filter((tab) => descendsFrom(tab, page.tab) && !tab.dialog);
  await withTimeout(LOG_ANSWER_MS, Promise.all(tabs.map((tab) => services.recorder.completeConsole(tab))));
  const { own, notes } = inScope(scope, logs.messages, 'message');
  const shown = own.filter((message) => LEVELS.indexOf(message.level) <= LEVELS.indexOf(level));
  const [total = '', ...lines] = consoleLines(shown, page.tab.id, mask);
  if (clear) logs.messages.clear(own);
  return { head, body: [total, ...notes, ...lines].join('\n') };
}
