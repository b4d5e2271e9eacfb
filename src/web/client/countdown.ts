import { element, write } from './dom.ts';

const URGENT_S = 30;

let tick: ReturnType<typeof setTimeout> | undefined;

/** Counts down to the moment at which the handoff times out. `undefined` hides the countdown. */
export function showTimeLeft(leftMs: number | undefined, end = Date.now() + (leftMs ?? 0)): void {
  const clock = element('clock', HTMLElement);
  clock.hidden = leftMs === undefined;
  clearTimeout(tick);
  if (leftMs === undefined) return;
  const seconds = Math.ceil(Math.max(0, leftMs) / 1000);
  const minutes = Math.floor(seconds / 60);
  const long = minutes >= 100 && `${Math.round(minutes / 60)} hours`;
  write('time-left', long || `${minutes}:${String(seconds % 60).padStart(2, '0')}`);
  clock.classList.toggle('urgent', seconds <= URGENT_S);
  if (leftMs > 0) tick = setTimeout(() => showTimeLeft(end - Date.now(), end), leftMs % 1000 || 1000);
}
