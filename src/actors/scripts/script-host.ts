import { fork } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../core/fault.ts';
import { Pending } from '../../core/pending.ts';
import { type HostAnswer, type HostRequest, hostAnswer } from '../../core/script/protocol.ts';
import { built } from '../paths.ts';
import { signalGroup } from '../processes/processes.ts';

type Answer = Omit<HostAnswer, 'id' | 'line'> & { line?: number };

/** Starts the process that runs one lane's scripts, and sends it tasks. */
export class ScriptHost {
  readonly ended: Promise<void>;
  #exited = false;
  readonly #pending = new Pending<Answer>();
  readonly #subprocess = fork(built('script-host.js'), {
    execArgv: ['--no-warnings'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // The host leads its own process group, so that the programs that a script started are killed with it.
    detached: true,
  });

  constructor() {
    let stderr = '';
    this.#subprocess.stderr?.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(-8000);
    });
    this.#subprocess.on('message', (message) => {
      const { data } = hostAnswer.safeParse(message);
      if (data) this.#pending.resolve(data.id, data);
    });
    this.#subprocess.once('exit', () => {
      this.#killGroup();
      // The system may now reuse the pid, so the group must not be signalled again.
      this.#exited = true;
      // A child that left the group could keep stderr open, and `close` would then never fire.
      setImmediate(() => this.#subprocess.stderr?.destroy());
    });
    this.ended = once(this.#subprocess, 'close')
      .then(([code, signal]) => stderr.match(/FATAL ERROR.*|Fatal .*/)?.[0] ?? signal ?? `exit code ${code}`, messageOf)
      .then((cause) => this.#pending.close(new Error(`the script's process ended (${cause})`)));
  }

  /** Never rejects. If the process ends first, the answer is a `SCRIPT_CRASHED` failure. */
  ask(task: HostRequest['task']): Promise<Answer> {
    return this.#pending
      .open((id) => this.#subprocess.send({ id, task }, (error) => error && this.#killGroup()))
      .catch((error) => ({ json: '', failure: { code: 'SCRIPT_CRASHED', what: messageOf(error) }, logs: [] }));
  }

  kill(): Promise<void> {
    this.#killGroup();
    return this.ended;
  }

  #killGroup(): void {
    if (this.#subprocess.pid && !this.#exited) signalGroup(this.#subprocess.pid, 'SIGKILL');
  }
}
