import path from 'node:path';
import { DisposableStack } from '../../../core/emitter.ts';
import { fault, faultOf, PillionError } from '../../../core/fault.ts';
import type { PageArguments, PageCall, PageOutcome, PageTool } from '../../../core/page/request.ts';
import { hiddenOf, maskOf } from '../../../core/secrets/mask.ts';
import type { Secret } from '../../../core/secrets/secret.ts';
import type { CallScope, PageServices } from '../page/call-scope.ts';
import { originOfFrame } from '../page/carry.ts';
import { Page } from '../page/page.ts';
import { headOf } from '../page/report/head.ts';
import { rememberForPerson } from '../page/report/person-changes.ts';
import { report } from '../page/report/report.ts';
import { watchSharedDialogs } from '../page/shared-dialogs.ts';
import { explainStale } from '../page/stale-ref.ts';
import { AllowedFiles } from '../services/files/allowed-files.ts';
import type { Lane } from '../services/lanes/lane.ts';
import { StartedWork } from '../targets/started-work.ts';
import type { Tab } from '../targets/tab.ts';
import { act } from './act.ts';
import { consoleLog } from './console.ts';
import { evaluate } from './evaluate.ts';
import { navigate } from './navigate.ts';
import { pageTools } from './page-tools.ts';
import { read } from './read.ts';
import { screenshot } from './screenshot.ts';
import { traffic } from './traffic.ts';
import { withPolicy } from './with-policy.ts';

/** A handler for each page tool. */
const handlers: { [Tool in PageTool]: (scope: CallScope, args: PageArguments[Tool]) => Promise<PageOutcome> } = {
  navigate,
  observe: report,
  act,
  read,
  screenshot,
  evaluate,
  traffic,
  console: consoleLog,
  pageTools,
  // This one is loaded on first use, because its schemas would slow every start.
  storage: async (scope, args) => (await import('./storage.ts')).storage(scope, args),
};

/** Runs the page tools' calls, for all lanes. */
export class ToolRunner {
  readonly #services: PageServices;
  readonly #stateFolder: string;
  readonly #pages = new WeakMap<Tab, Page>();
  /** What each tab's latest call has started. */
  readonly #started = new WeakMap<Tab, StartedWork>();
  /** For each lane, the function that describes what the person has changed in the tab that was last handed over. */
  readonly #personChanges = new WeakMap<Lane, () => Promise<string | undefined>>();

  constructor(services: PageServices, downloads: string) {
    this.#services = services;
    this.#stateFolder = path.dirname(downloads);
  }

  async run(lane: Lane, tab: Tab, call: PageCall, secrets: Secret[], signal: AbortSignal): Promise<PageOutcome> {
    const [services, page] = [this.#services, this.#pageOf(lane, tab)];
    const mask = (text: string) => maskOf(hiddenOf(secrets))(text);
    const folders = [...(lane.tenant ? [] : call.folders), lane.downloads];
    const files = new AllowedFiles(folders, this.#stateFolder, mask, { sealed: !!lane.tenant, quota: lane.quota });
    const taken = { opened: [], events: [] };
    const started = new StartedWork(tab);
    this.#started.get(tab)?.subscriptions.dispose();
    this.#started.set(tab, started);
    const scope = { services, lane, page, files, secrets, policy: call.policy, signal, started, taken, copied: [] };
    tab.setInUse(true);
    // Reports count uncaught errors, for which `Runtime` must be on.
    services.recorder.enableRuntime(tab);
    signal.addEventListener('abort', () => tab.interrupt(signal.reason));
    try {
      await tab.resumed;
      await services.dialogs.previewsClosed;
      const { opens, revisits } = call.traits;
      if (!lane.context && (opens || revisits)) await services.logins.collectForProfile(opens ?? tab.url);
      signal.throwIfAborted();
      return await withPolicy(scope, call, () => runHandler(scope, call));
    } finally {
      lane.markCookiesDirty();
      if (!signal.aborted) started.subscriptions.dispose();
    }
  }

  /** Stops what the tab's aborted call has started, and says what became of the tab. */
  async stop(tab: Tab, tool: string, personHasTab: boolean): Promise<string[]> {
    const started = this.#started.get(tab);
    // The person may be waiting for that page, but has no use for a loop.
    if (personHasTab) started?.forgetNavigation();
    return (await started?.stop(tool).finally(started.subscriptions.dispose)) ?? [];
  }

  /** Takes a snapshot of a tab as it is handed to the person. */
  handOver(lane: Lane, tab: Tab): void {
    const describe = rememberForPerson(this.#pageOf(lane, tab));
    this.#personChanges.set(lane, async () => {
      const changes = await describe();
      if (changes && lane.approvals.needs('carry'))
        lane.carried.note(changes, () => originOfFrame(tab, tab.frames.main));
      return changes;
    });
  }

  async personChanges(lane: Lane | undefined): Promise<string | undefined> {
    return lane && this.#personChanges.get(lane)?.();
  }

  #pageOf(lane: Lane, tab: Tab): Page {
    const page =
      this.#pages.get(tab) ?? new Page(tab, lane.nextRef, () => this.#services.recorder.isRecording(lane.id));
    this.#pages.set(tab, page);
    return page;
  }
}

/** A failure comes back with the head of a report, so that no notice is lost with it. */
async function runHandler<Tool extends PageTool>(
  scope: CallScope,
  { tool, args }: PageCall<Tool>,
): Promise<PageOutcome> {
  const { tab } = scope.page;
  const subscriptions = new DisposableStack();
  const { services, lane, copied } = scope;
  subscriptions.defer(services.dialogs.onCopied(lane.id, (text) => copied.at(-1) === text || copied.push(text)));
  try {
    await watchSharedDialogs(scope, subscriptions);
    if (tab.stoppedBy) throw new PillionError(tab.stoppedBy);
    return await handlers[tool](scope, args);
  } catch (error) {
    scope.signal.throwIfAborted();
    const closed = fault('TAB_NOT_FOUND', `${tab.id} closed during the call`, 'call listTabs for the others');
    const refs = 'ref' in args ? [String(args.ref)] : [];
    return {
      fault: tab.session.ended ? closed : await explainStale(scope, faultOf(error), refs),
      head: await headOf(scope),
    };
  } finally {
    subscriptions.dispose();
    scope.page.releaseHandles();
  }
}
