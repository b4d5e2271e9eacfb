import { fork } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../core/fault.ts';
import { Pending } from '../../core/pending.ts';
import { type HostAnswer, type HostRequest, hostAnswer } from '../../core/script/protocol.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import { built } from '../paths.ts';
import { signalGroup } from '../processes/processes.ts';

/** The supervisor's end of one lane's script host. */
export class ScriptHost {
  readonly ended: Promise<void>;
  #over = false;
  readonly #pending = new Pending<HostAnswer>();
  readonly #subprocess = fork(built('script-host.js'), {
    execArgv: ['--no-warnings'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // A group of its own, so that what a script started is killed with it.
    detached: true,
  });

  constructor() {
    let lastWords = '';
    this.#subprocess.stderr?.on('data', (chunk) => {
      lastWords = (lastWords + chunk).slice(-8000);
    });
    this.#subprocess.on('message', (message) => {
      const { data } = hostAnswer.safeParse(message);
      if (data) this.#pending.resolve(data.id, data);
    });
    this.#subprocess.once('exit', () => {
      this.#killGroup();
      // From here on, the pid may be another program's.
      this.#over = true;
      // A child that left the group may hold the pipe open for ever. What was written is read within this turn.
      setImmediate(() => this.#subprocess.stderr?.destroy());
    });
    this.ended = once(this.#subprocess, 'close')
      .then(
        ([code, signal]) => lastWords.match(/FATAL ERROR.*|Fatal .*/)?.[0] ?? signal ?? `exit code ${code}`,
        messageOf,
      )
      .then((cause) => this.#pending.close(new Error(`the script's process ended (${cause})`)));
  }

  /** Rejects only if the process ends first. */
  ask(task: HostRequest['task']): Promise<HostAnswer> {
    return this.#pending.open((id) => this.#subprocess.send({ id, task }, alreadyGone));
  }

  kill(): Promise<void> {
    this.#killGroup();
    return this.ended;
  }

  #killGroup(): void {
    if (this.#subprocess.pid && !this.#over) signalGroup(this.#subprocess.pid, 'SIGKILL');
  }
}
