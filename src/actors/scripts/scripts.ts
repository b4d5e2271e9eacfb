import type { PostCallReport, ScriptCall, ScriptOutcome } from '../../core/call.ts';
import type { Inspection, ScriptAccess, TabRequest } from '../../core/cdp-api.ts';
import { fault, faultOf, messageOf, PillionError } from '../../core/fault.ts';
import { scriptFailed } from '../../core/script/outcome.ts';
import type { LaneId, TabId } from '../../core/tabs.ts';
import { quote } from '../../core/text.ts';
import { alreadyGone, withTimeout } from '../../core/with-timeout.ts';
import type { Cdp } from '../cdp.ts';
import type { BrowserPaths } from '../paths.ts';
import { ScriptHost } from './script-host.ts';

/** Runs callers' scripts: a host for each lane that has any, started with its first. */
export class Scripts {
  readonly #hosts = new Map<LaneId, ScriptHost>();
  readonly #access = new Map<LaneId, ScriptAccess & { run: number }>();
  /** The lanes whose access still holds, so that their next script need not ask for it. */
  readonly #warm = new Set<LaneId>();
  #runs = 0;
  readonly #cdp: Cdp;
  readonly #paths: BrowserPaths;

  constructor(cdp: Cdp, paths: BrowserPaths) {
    this.#cdp = cdp;
    this.#paths = paths;
    cdp.on('news', (news) => ('lane' in news ? this.#warm.delete(news.lane) : this.#warm.clear()));
  }

  /** Starts the lane's host if need be. Playwright takes about as long to load as Chrome to start. */
  host(lane: LaneId): ScriptHost {
    const running = this.#hosts.get(lane);
    if (running) return running;
    const host = new ScriptHost();
    this.#hosts.set(lane, host);
    void host.ended.then(() => (this.#hosts.get(lane) === host ? this.end(lane) : undefined));
    return host;
  }

  /** Does all that must not count against the script's own time. */
  async prepare(request: TabRequest, signal: AbortSignal): Promise<TabId> {
    signal.throwIfAborted();
    const { lane } = request;
    const last = this.#access.get(lane);
    const holds = last && last.tab === request.tab && !last.key && this.#warm.has(lane);
    if (!holds) this.#access.delete(lane);
    this.#warm.add(lane);
    const access = holds ? last : await this.#cdp.call('prepareScript', request);
    signal.throwIfAborted();
    this.#access.set(lane, { ...access, run: ++this.#runs });
    if (access.key) {
      const { viewSocket: socket, incoming: artifacts } = this.#paths;
      const task = { do: 'connect', socket, key: access.key, artifacts } as const;
      const problem = await this.host(lane)
        .ask(task)
        .then(({ failure }) => failure?.what, messageOf);
      if (problem) {
        const what = `Playwright could not attach to ${access.tab}: ${quote(problem, 1000)}`;
        throw new PillionError(fault('TAB_UNRESPONSIVE', what, 'nothing ran; call again, or close the tab'));
      }
    }
    return access.tab;
  }

  async run(lane: LaneId, { source, operationTimeoutSeconds, folder, checkWall }: ScriptCall): Promise<ScriptOutcome> {
    const { tab = '', run = 0, targetId = '', dialogOpen = false } = this.#access.get(lane) ?? {};
    const task = {
      do: 'run',
      source,
      targetId,
      dialogOpen,
      ending: checkWall ? { tab, run } : undefined,
      operationTimeoutMs: operationTimeoutSeconds * 1000,
      folder,
    } as const;
    const host = this.host(lane);
    const { json, failure, logs } = await host.ask(task).catch((error) => ({
      json: '',
      failure: { code: 'SCRIPT_CRASHED', what: messageOf(error) } as const,
      logs: [],
    }));
    if (failure?.code === 'SCRIPT_CRASHED' && this.#hosts.get(lane) === host) await this.#kill(lane, true);
    return failure ? scriptFailed(source, failure, logs) : { json, logs };
  }

  /** What became of the tab. The script has run, and its outcome must not be lost for want of this. */
  inspect(request: Omit<Inspection, 'run'>): Promise<PostCallReport> {
    // A killed script's run is forgotten, and NaN equals no other.
    const run = this.#access.get(request.lane)?.run ?? Number.NaN;
    return this.#cdp
      .call('inspectTab', { ...request, run })
      .catch((error) => ({ wallChecked: false, downloads: [], notices: [faultOf(error).what] }));
  }

  async interrupt(lane: LaneId, { source, timeoutSeconds }: ScriptCall, freeTabs: boolean): Promise<ScriptOutcome> {
    const { line, logs = [] } =
      (await withTimeout(500, Promise.resolve(this.#hosts.get(lane)?.ask({ do: 'peek' }).catch(alreadyGone)))) ?? {};
    await this.#kill(lane, freeTabs);
    const stuck =
      line === 0 ? ', before its first line: the tab, or what an earlier script left running, was stuck' : '';
    return scriptFailed(
      source,
      { code: 'SCRIPT_TIMEOUT', what: `the script was stopped after ${timeoutSeconds} s${stuck}`, line },
      logs,
    );
  }

  /** Frees the memory of an idle lane's host, unless that holds a `state`, or routes, that its scripts rely on. */
  async rest(lane: LaneId): Promise<void> {
    const [host, access] = [this.#hosts.get(lane), this.#access.get(lane)];
    this.#warm.delete(lane);
    if ((await this.#cdp.call('rest', lane)).customised) return;
    const answer = await host?.ask({ do: 'checkState' });
    const stillIdle = this.#access.get(lane) === access;
    if (answer?.json === 'false' && stillIdle) await this.end(lane);
  }

  async end(lane: LaneId): Promise<void> {
    const host = this.#hosts.get(lane);
    this.#hosts.delete(lane);
    this.#access.delete(lane);
    this.#warm.delete(lane);
    await host?.kill();
  }

  async #kill(lane: LaneId, freeTabs: boolean): Promise<void> {
    await this.end(lane);
    await this.#cdp.call('cutOffScript', { lane, freeTabs }).catch(alreadyGone);
  }
}
