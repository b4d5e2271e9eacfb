// Time without the stretches in which this process did not run, as when a laptop sleeps. Every time-out counts by it.

const TICK_MS = 500;
/** A longer silence than this, between ticks, was sleep. */
const SLEEP_MS = 1500;

let slept = 0;
let lastSeen = 0;
let keepers = 0;
let ticker: ReturnType<typeof setInterval> | undefined;

export function awakeNow(): number {
  const now = performance.now();
  if (ticker && now - lastSeen > SLEEP_MS) slept += now - lastSeen;
  lastSeen = now;
  return now - slept;
}

/** Watches for sleep until the returned function is called. An idle process has no time-outs, and does not tick. */
export function keepTime(): () => void {
  awakeNow();
  keepers++;
  ticker ??= setInterval(tick, TICK_MS).unref();
  return () => void keepers--;
}

/** `setTimeout` by this clock. Returns the way to cancel it. */
export function afterAwake(ms: number, fire: () => void): () => void {
  const due = awakeNow() + ms;
  let sleptBefore = slept;
  const check = () => {
    const left = due - awakeNow();
    if (slept === sleptBefore || left <= 0) return fire();
    sleptBefore = slept;
    timer = setTimeout(check, left);
  };
  let timer = setTimeout(check, ms);
  return () => clearTimeout(timer);
}

function tick(): void {
  awakeNow();
  if (keepers > 0) return;
  clearInterval(ticker);
  ticker = undefined;
}
