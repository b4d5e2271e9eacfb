import { execaNode } from 'execa';
import { findChrome } from '../../actors/launch/find-chrome.ts';
import { built, type Paths, pathsOf } from '../../actors/paths.ts';
import { withOfflineFlags } from '../../core/browser/offline-flags.ts';
import { parseSettings } from '../../core/settings.ts';
import { quote } from '../../core/text.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import { reach } from '../reach.ts';
import { makeScratchState, removeScratchState } from '../scratch-state.ts';
import { Agent } from './agent.ts';

/** `scratch` is the demo's own. The others are the person's PILLION_STATE, found `idle` or with a supervisor `running`. */
type Tenure = 'scratch' | 'idle' | 'running';

/** The demo stays out of the person's own browsers, and off a port or tunnel that their Pillion may be using. */
const NOT_THE_PERSONS = {
  PILLION_BROWSER: '',
  PILLION_BROWSERS: '',
  PILLION_PUBLIC_URL: '',
  PILLION_VIEWER_PORT: '',
  PILLION_WEBHOOK: '',
};

/** The Pillion that the demo runs on, and the clearing up of all that the demo began there. */
export class Stage {
  /** The browser that the stand-in person uses. */
  readonly executable: string;
  readonly #paths: Paths;
  readonly #tenure: Tenure;
  readonly #env: Record<string, string>;
  #agent?: Agent;
  #lane?: string;

  static async set(auto: boolean): Promise<Stage> {
    // Both can fail, so they come before anything is made.
    const { PILLION_CHROME, PILLION_CHROME_ARGS } = parseSettings(process.env);
    const executable = findChrome(PILLION_CHROME);

    const named = Boolean(process.env.PILLION_STATE?.trim());
    const paths = named ? pathsOf() : makeScratchState('demo');
    const reached = await reach({ verb: 'status' }, paths);
    reached?.socket.destroy();
    const running = reached?.value.supervisor === 'running';
    // A variable left unset takes what is running, where any value of ours could be a mismatch.
    const own = running
      ? { PILLION_CHROME_ARGS: '' }
      : {
          PILLION_CHROME_ARGS: JSON.stringify(withOfflineFlags(PILLION_CHROME_ARGS)),
          ...(auto && { PILLION_PRESENTER: 'web' }),
          ...NOT_THE_PERSONS,
        };
    const inherited = Object.entries(process.env).flatMap(([name, value]) => (value ? [[name, value]] : []));
    const env = { ...Object.fromEntries(inherited), ...own, PILLION_STATE: paths.state };
    return new Stage(executable, paths, running ? 'running' : named ? 'idle' : 'scratch', env);
  }

  private constructor(executable: string, paths: Paths, tenure: Tenure, env: Record<string, string>) {
    this.executable = executable;
    this.#paths = paths;
    this.#tenure = tenure;
    this.#env = env;
  }

  get description(): string {
    return {
      scratch: 'It has a state folder of its own, so your profile is not touched.',
      idle: `It uses your PILLION_STATE, ${quote(this.#paths.state, 500)}.`,
      running: `It joins the Pillion that is running in ${quote(this.#paths.state, 500)}, with that one's settings.`,
    }[this.#tenure];
  }

  async enter(label: string): Promise<{ agent: Agent; lane: string }> {
    this.#agent = await Agent.connect(this.#env);
    this.#lane = await this.#agent.text('openLane', { label });
    return { agent: this.#agent, lane: this.#lane };
  }

  /** Clears up, and says what remains. */
  async strike(): Promise<string> {
    await this.#leave();
    if (this.#tenure === 'running') return 'Pillion was running before the demo, and still is.';
    // Unforced, `stop` refuses if another client has opened a lane since. Detached, it outlives a second Ctrl+C.
    const { failed, stderr } = await execaNode(
      built('pillion.js'),
      this.#tenure === 'scratch' ? ['stop', '--force'] : ['stop'],
      { env: this.#env, nodeOptions: [], detached: true, reject: false },
    );
    if (failed && stderr.startsWith('[IN_USE]'))
      return "Others are now using Pillion, so it keeps running, with the demo's offline browser. `pillion stop` ends that.";
    if (failed) return `Pillion could not be stopped in ${quote(this.#paths.state, 500)}: ${stderr}`;
    if (this.#tenure === 'idle') return 'Pillion has stopped.';
    removeScratchState(this.#paths);
    return "Pillion has stopped, and the demo's folder is removed.";
  }

  async #leave(): Promise<void> {
    if (!this.#agent) return;
    // Even with no lane, an answer shows that a supervisor which was starting can now be told to stop.
    const lastCall = (agent: Agent) =>
      (this.#lane ? agent.text('destroyLane', { lane: this.#lane }) : agent.text('browserStatus', {})).finally(() =>
        agent.close(),
      );
    await lastCall(this.#agent)
      // Ctrl+C reaches `pillion serve` too, so the call may need a new one.
      .catch(() => Agent.connect(this.#env).then(lastCall))
      .catch(alreadyGone);
  }
}
