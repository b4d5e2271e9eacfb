import { element, write } from './dom.ts';

const URGENT_S = 30;

/** Counts down to the moment at which a handoff would time out. */
export class Clock {
  readonly #clock = element('clock', HTMLElement);
  #tick?: ReturnType<typeof setTimeout>;

  set(leftMs: number | undefined): void {
    this.#clock.hidden = leftMs === undefined;
    clearTimeout(this.#tick);
    if (leftMs !== undefined) this.#show(Date.now() + leftMs);
  }

  #show(end: number): void {
    const leftMs = Math.max(0, end - Date.now());
    const seconds = Math.ceil(leftMs / 1000);
    const minutes = Math.floor(seconds / 60);
    const long = minutes >= 100 && `${Math.round(minutes / 60)} hours`;
    write('time-left', long || `${minutes}:${String(seconds % 60).padStart(2, '0')}`);
    this.#clock.classList.toggle('urgent', seconds <= URGENT_S);
    if (leftMs > 0) this.#tick = setTimeout(() => this.#show(end), leftMs % 1000 || 1000);
  }
}
