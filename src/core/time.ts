// A monotonic clock that skips the time in which this process did not run, as when a laptop sleeps. Time-outs use it.

const TICK_MS = 500;
/** A longer gap between two ticks counts as sleep. */
const SLEEP_MS = 1500;

let slept = 0;
let lastSeen = 0;
let watchers = 0;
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
  watchers++;
  ticker ??= setInterval(tick, TICK_MS).unref();
  return () => void watchers--;
}

/** Like `setTimeout`, but time asleep does not count. Returns a function that cancels the timer. */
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
  if (watchers > 0) return;
  clearInterval(ticker);
  ticker = undefined;
}

/** The promise's value, or `undefined` if it takes longer than `ms`. */
export async function withTimeout<Value>(ms: number, promise: Promise<Value>): Promise<Value | undefined> {
  let cancel = () => {};
  const late = new Promise<undefined>((resolve) => {
    cancel = afterAwake(ms, () => resolve(undefined));
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    cancel();
  }
}
