export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Turns Ctrl+C and its kin into an abort, so that a verb can stop what it started before it exits. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // Not `once`: npm passes on the signal that the terminal has already sent.
  for (const signal of STOP_SIGNALS) process.on(signal, () => controller.abort());
  return controller.signal;
}
