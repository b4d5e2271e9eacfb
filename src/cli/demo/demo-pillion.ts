import { execaNode } from 'execa';
import { findChrome } from '../../actors/launch/find-chrome.ts';
import { built, type Paths, pathsOf } from '../../actors/paths.ts';
import { withOfflineFlags } from '../../core/browser/offline-flags.ts';
import { messageOf } from '../../core/fault.ts';
import { parseSettings } from '../../core/settings.ts';
import { quote } from '../../core/text.ts';
import { askSupervisor } from '../reach.ts';
import { makeScratchState, removeScratchState } from '../scratch-state.ts';
import { Agent } from './agent.ts';

/** A `scratch` state folder is the demo's own. The person's PILLION_STATE is either `idle` or has a supervisor `running`. */
type Ownership = 'scratch' | 'idle' | 'running';

/** The demo must not use the person's own browsers or webhook, nor a port or tunnel that their Pillion may be using. */
const UNSET_FOR_DEMO = {
  PILLION_BROWSER: '',
  PILLION_BROWSERS: '',
  PILLION_PUBLIC_URL: '',
  PILLION_VIEWER_PORT: '',
  PILLION_WEBHOOK: '',
};

/** The Pillion instance that the demo uses. `cleanUp` ends whatever the demo started in it. */
export class DemoPillion {
  /** The browser that the simulated person uses. */
  readonly executable: string;
  readonly #paths: Paths;
  readonly #ownership: Ownership;
  readonly #env: Record<string, string>;
  #agent?: Agent;
  #lane?: string;

  static async prepare(auto: boolean): Promise<DemoPillion> {
    // These can throw, so they run before the temporary folder is created.
    const { PILLION_CHROME, PILLION_CHROME_ARGS } = parseSettings(process.env);
    const executable = findChrome(PILLION_CHROME);

    const named = Boolean(process.env.PILLION_STATE?.trim());
    const paths = named ? pathsOf() : makeScratchState('demo');
    const running = (await askSupervisor({ verb: 'status' }, paths))?.supervisor === 'running';
    // A profile that is thrown away must leave no entry in the person's keyring.
    const flags = named ? PILLION_CHROME_ARGS : [...PILLION_CHROME_ARGS, '--password-store=basic'];
    // With a running supervisor the flags are left unset, since any value could give CONFIG_MISMATCH.
    const own = running
      ? { PILLION_CHROME_ARGS: '' }
      : {
          PILLION_CHROME_ARGS: JSON.stringify(withOfflineFlags(flags)),
          ...(auto && { PILLION_PRESENTER: 'web' }),
          ...UNSET_FOR_DEMO,
        };
    const inherited = Object.entries(process.env).flatMap(([name, value]) => (value ? [[name, value]] : []));
    const env = { ...Object.fromEntries(inherited), ...own, PILLION_STATE: paths.state };
    return new DemoPillion(executable, paths, running ? 'running' : named ? 'idle' : 'scratch', env);
  }

  private constructor(executable: string, paths: Paths, ownership: Ownership, env: Record<string, string>) {
    this.executable = executable;
    this.#paths = paths;
    this.#ownership = ownership;
    this.#env = env;
  }

  get description(): string {
    return {
      scratch: 'It has a state folder of its own, so your profile is not touched.',
      idle: `It uses your PILLION_STATE, ${quote(this.#paths.state, 500)}.`,
      running: `It joins the Pillion that is running in ${quote(this.#paths.state, 500)}, with that one's settings.`,
    }[this.#ownership];
  }

  async openLane(label: string): Promise<{ agent: Agent; lane: string }> {
    this.#agent = await Agent.connect(this.#env);
    this.#lane = await this.#agent.text('openLane', { label });
    return { agent: this.#agent, lane: this.#lane };
  }

  /** Returns a sentence that says what is left running. */
  async cleanUp(): Promise<string> {
    await this.#closeLane();
    if (this.#ownership === 'running') return 'Pillion was running before the demo, and still is.';
    // Without --force, `stop` refuses if another client has opened a lane. It is detached to survive a second Ctrl+C.
    const args = this.#ownership === 'scratch' ? ['stop', '--force'] : ['stop'];
    const options = { env: this.#env, nodeOptions: [], detached: true, reject: false };
    const { failed, stderr } = await execaNode(built('pillion.js'), args, options);
    if (failed && stderr.startsWith('[IN_USE]'))
      return "Others are now using Pillion, so it keeps running, with the demo's offline browser. `pillion stop` ends that.";
    if (failed) return `Pillion could not be stopped in ${quote(this.#paths.state, 500)}: ${stderr}`;
    if (this.#ownership === 'idle') return 'Pillion has stopped.';
    removeScratchState(this.#paths);
    return "Pillion has stopped, and the demo's folder is removed.";
  }

  async #closeLane(): Promise<void> {
    if (!this.#agent) return;
    // Even without a lane one call is made, to wait until a supervisor that is still starting can be stopped.
    const lastCall = (agent: Agent) =>
      (this.#lane ? agent.text('destroyLane', { lane: this.#lane }) : agent.text('browserStatus', {})).finally(() =>
        agent.close(),
      );
    await lastCall(this.#agent)
      // Ctrl+C also ends `pillion serve`, so a failed call is repeated with a new client.
      .catch(() => Agent.connect(this.#env).then(lastCall))
      .catch((error) => this.#lane && console.error(`The demo's lane could not be closed: ${messageOf(error)}`));
  }
}
