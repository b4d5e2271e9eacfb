import { type Dispose, Emitter } from '../core/emitter.ts';
import { keepTime } from '../core/time.ts';

const BEAT_MS = 1000;

/** Beats while a call runs or the screen is claimed, and once more afterwards, so an idle supervisor polls nothing. */
export class Heartbeat extends Emitter<{ beat: [] }> {
  #holds = 0;
  #timer?: ReturnType<typeof setInterval>;

  /** Keeps it beating until the returned function is called. */
  hold(): Dispose {
    const stopKeepingTime = keepTime();
    this.#holds++;
    this.#timer ??= setInterval(() => this.#beat(), BEAT_MS).unref();
    return () => {
      this.#holds--;
      stopKeepingTime();
    };
  }

  #beat(): void {
    if (this.#holds === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    this.emit('beat');
  }
}
