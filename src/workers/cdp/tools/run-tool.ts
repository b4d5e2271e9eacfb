import { type Fault, fault, faultOf, PillionError } from '../../../core/fault.ts';
import type { PageArguments, PageCall, PageOutcome, PageTool } from '../../../core/page/request.ts';
import type { CallScope } from '../page/call-scope.ts';
import { headOf } from '../page/report/head.ts';
import { report } from '../page/report/report.ts';
import { watchSharedDialogs } from '../page/shared-dialogs.ts';
import { act } from './act.ts';
import { evaluate } from './evaluate.ts';
import { consoleLog, traffic } from './logs.ts';
import { navigate } from './navigate.ts';
import { pageTools } from './page-tools.ts';
import { read } from './read.ts';
import { screenshot } from './screenshot.ts';

const tools: { [Tool in PageTool]: (scope: CallScope, args: PageArguments[Tool]) => Promise<PageOutcome> } = {
  navigate,
  observe: report,
  act,
  read,
  screenshot,
  evaluate,
  traffic,
  console: consoleLog,
  pageTools,
  // Its schemas would slow every start.
  storage: async (scope, args) => (await import('./storage.ts')).storage(scope, args),
};

/** Runs a page tool. A failure comes back with the head of a report, so that no notice is lost with it. */
export async function runPageTool<Tool extends PageTool>(
  scope: CallScope,
  { tool, args }: PageCall<Tool>,
): Promise<PageOutcome> {
  const dialogs = watchSharedDialogs(scope);
  try {
    await dialogs.checked;
    if (scope.page.stoppedBy) throw new PillionError(scope.page.stoppedBy);
    return await tools[tool](scope, args);
  } catch (error) {
    scope.signal.throwIfAborted();
    return { fault: explain(scope, error), head: await headOf(scope) };
  } finally {
    dialogs.end();
    scope.page.releaseHandles();
  }
}

function explain({ page: { tab } }: CallScope, error: unknown): Fault {
  return tab.session.ended
    ? fault('TAB_NOT_FOUND', `${tab.id} closed during the call`, 'call listTabs for the others')
    : faultOf(error);
}
