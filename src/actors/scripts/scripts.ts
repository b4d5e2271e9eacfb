import type { PostCallReport, ScriptCall, ScriptOutcome } from '../../core/call.ts';
import type { Inspection, ScriptAccess, TabRequest } from '../../core/cdp-api.ts';
import { codedError, faultOf, ignoreCodes, logError } from '../../core/fault.ts';
import { scriptFailed } from '../../core/script/outcome.ts';
import type { LaneId, TabId } from '../../core/tabs.ts';
import { quote } from '../../core/text.ts';
import { withTimeout } from '../../core/time.ts';
import type { Cdp } from '../cdp.ts';
import type { BrowserPaths } from '../paths.ts';
import { ScriptHost } from './script-host.ts';

/** Runs callers' scripts. Each lane gets its own host process, which is started for its first script. */
export class Scripts {
  readonly #hosts = new Map<LaneId, ScriptHost>();
  readonly #access = new Map<LaneId, ScriptAccess & { run: number }>();
  /** The lanes in which nothing has changed since `prepareScript`, so that their next script can skip that call. */
  readonly #warm = new Set<LaneId>();
  #runs = 0;
  readonly #cdp: Cdp;
  readonly #paths: BrowserPaths;

  constructor(cdp: Cdp, paths: BrowserPaths) {
    this.#cdp = cdp;
    this.#paths = paths;
    cdp.on('event', (event) => {
      if (!('lane' in event)) this.#warm.clear();
      else if (event.type !== 'step.done') this.#warm.delete(event.lane);
    });
  }

  /** Starts the lane's host if it has none. Call it early, since Playwright loads about as slowly as Chrome starts. */
  host(lane: LaneId): ScriptHost {
    const running = this.#hosts.get(lane);
    if (running) return running;
    const host = new ScriptHost();
    this.#hosts.set(lane, host);
    void host.ended.then(() => (this.#hosts.get(lane) === host ? this.end(lane) : undefined));
    return host;
  }

  /** Finds the script's tab and connects Playwright to it. This does not count against the script's time-out. */
  async prepare(request: TabRequest, signal: AbortSignal): Promise<TabId> {
    signal.throwIfAborted();
    const { lane } = request;
    const last = this.#access.get(lane);
    const unchanged = last && last.tab === request.tab && !last.key && this.#warm.has(lane);
    if (!unchanged) this.#access.delete(lane);
    this.#warm.add(lane);
    const access = unchanged ? last : await this.#cdp.call('prepareScript', request);
    signal.throwIfAborted();
    this.#access.set(lane, { ...access, run: ++this.#runs });
    if (access.key) {
      const { viewSocket: socket, incoming: artifacts } = this.#paths;
      const task = { do: 'connect', socket, key: access.key, artifacts } as const;
      const { failure } = await this.host(lane).ask(task);
      if (failure) {
        const what = `Playwright could not attach to ${access.tab}: ${quote(failure.what, 1000)}`;
        throw codedError('TAB_UNRESPONSIVE', what, 'nothing ran; call again, or close the tab');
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
    const { json, failure, logs } = await host.ask(task);
    if (failure?.code === 'SCRIPT_CRASHED' && this.#hosts.get(lane) === host) await this.#kill(lane, true);
    return failure ? scriptFailed(source, failure, logs) : { json, logs };
  }

  /** Reports the tab's state after a script. A failure becomes a notice, so that the script's result is not lost. */
  inspect(request: Omit<Inspection, 'run'>): Promise<PostCallReport> {
    // A killed script has no run number, and NaN matches none that the worker knows.
    const run = this.#access.get(request.lane)?.run ?? Number.NaN;
    return this.#cdp
      .call('inspectTab', { ...request, run })
      .catch((error) => ({ wallChecked: false, downloads: [], notices: [faultOf(error).what] }));
  }

  async interrupt(lane: LaneId, { source, timeoutSeconds }: ScriptCall, freeTabs: boolean): Promise<ScriptOutcome> {
    const host = this.#hosts.get(lane);
    const { line, logs = [] } = (host && (await withTimeout(500, host.ask({ do: 'peek' })))) ?? {};
    await this.#kill(lane, freeTabs);
    const stuck =
      line === 0 ? ', before its first line: the tab, or what an earlier script left running, was stuck' : '';
    return scriptFailed(
      source,
      { code: 'SCRIPT_TIMEOUT', what: `the script was stopped after ${timeoutSeconds} s${stuck}`, line },
      logs,
    );
  }

  /** Frees the memory of an idle lane's host, unless it has a `state`, or routes, that its scripts rely on. */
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
    await this.#cdp.call('cutOffScript', { lane, freeTabs }).catch(ignoreCodes('BROWSER_LOST')).catch(logError);
  }
}
