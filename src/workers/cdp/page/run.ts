import { type Fault, fault, faultOf, PillionError } from '../../../core/fault.ts';
import type { PageArguments, PageCall, PageOutcome, PageTool } from '../../../core/page/request.ts';
import { headOf } from './head.ts';
import type { Job } from './job.ts';
import { report } from './report.ts';
import { watchSharedDialogs } from './shared-dialogs.ts';
import { act } from './tools/act.ts';
import { evaluate } from './tools/evaluate.ts';
import { consoleLog, traffic } from './tools/logs.ts';
import { navigate } from './tools/navigate.ts';
import { pageTools } from './tools/page-tools.ts';
import { read } from './tools/read.ts';
import { screenshot } from './tools/screenshot.ts';

const tools: { [Tool in PageTool]: (job: Job, args: PageArguments[Tool]) => Promise<PageOutcome> } = {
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
  storage: async (job, args) => (await import('./tools/storage.ts')).storage(job, args),
};

/** Runs a page tool. A failure comes back with the head of a report, so that no notice is lost with it. */
export async function runPageTool<Tool extends PageTool>(
  job: Job,
  { tool, args }: PageCall<Tool>,
): Promise<PageOutcome> {
  const dialogs = watchSharedDialogs(job);
  try {
    await dialogs.checked;
    if (job.page.stoppedBy) throw new PillionError(job.page.stoppedBy);
    return await tools[tool](job, args);
  } catch (error) {
    job.signal.throwIfAborted();
    return { fault: explain(job, error), head: await headOf(job) };
  } finally {
    dialogs.end();
    job.page.releaseHandles();
  }
}

function explain({ page: { tab } }: Job, error: unknown): Fault {
  return tab.session.ended
    ? fault('TAB_NOT_FOUND', `${tab.id} closed during the call`, 'call listTabs for the others')
    : faultOf(error);
}
