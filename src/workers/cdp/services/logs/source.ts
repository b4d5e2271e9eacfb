import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';

/** A tab whose events go into its lane's logs. */
export interface LogSource {
  tab: Tab;
  /** False if the person has the tab now, or had it `at` that time, so that what happened is not for the agent to see. */
  recording(session: Session, at?: number): boolean;
}

/** How a log entry says which part of the tab it came from. The page's own entries say nothing. */
export function originOfEntry(session: Session): 'frame' | 'worker' | undefined {
  return session.isWorker ? 'worker' : session.type === 'iframe' ? 'frame' : undefined;
}
