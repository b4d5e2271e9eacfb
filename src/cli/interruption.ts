export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Aborts on Ctrl+C or another stop signal, so that a command can stop what it started before it exits. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // The listener stays, because npm forwards a signal that the terminal has already sent, and so it arrives twice.
  for (const signal of STOP_SIGNALS) process.on(signal, () => controller.abort());
  return controller.signal;
}
