import { withTimeout } from '../../../core/time.ts';
import { ignoreRefused } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import { ANSWER_MS } from './tab.ts';

/**
 * Ends one script's code, and no other, by looking at the stack of a page that does not answer. Only the debugger can,
 * and only if it was on beforehand. It slows a page, so it has a session of its own, which ends with the call.
 */
export class LoopFinder {
  readonly #session: Session;
  readonly #scripts = new Set<string>();
  /** Is set while `stop` waits for the page to pause. */
  #answer?: (ended: boolean) => void;

  static async start(session: Session, sourceUrl: string): Promise<LoopFinder> {
    const finder = new LoopFinder(session, sourceUrl);
    await session.send('Debugger.enable');
    // This keeps the page's own `debugger` statements from pausing it.
    await session.send('Debugger.setBreakpointsActive', { active: false });
    return finder;
  }

  private constructor(session: Session, sourceUrl: string) {
    this.#session = session;
    session.on('Debugger.scriptParsed', ({ url, scriptId }) => url === sourceUrl && this.#scripts.add(scriptId));
    session.on('Debugger.paused', async ({ callFrames }) => {
      const answer = this.#answer;
      const terminateOnResume = !!answer && callFrames.some(({ location }) => this.#scripts.has(location.scriptId));
      await session.send('Debugger.resume', { terminateOnResume }).catch(ignoreRefused);
      answer?.(terminateOnResume);
    });
  }

  /** Says whether the script was running, and has been ended. */
  async stop(): Promise<boolean> {
    const session = this.#session;
    // A paused page runs the commands that wait for it, and the script must not start in the middle of other code.
    if (session.ended || this.#scripts.size === 0) return false;
    if (await withTimeout(ANSWER_MS, Promise.allSettled([session.send('Runtime.getIsolateId')]))) return false;
    const ended = new Promise<boolean>((resolve) => {
      this.#answer = resolve;
    });
    session.post('Debugger.pause');
    // A page that waits outside JavaScript, as for a synchronous request, does not pause.
    const result = await withTimeout(3 * ANSWER_MS, ended);
    this.#answer = undefined;
    return !!result;
  }
}
