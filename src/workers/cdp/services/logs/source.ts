import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';

/** A session whose events go into a lane's logs: a tab's own, a cross-site frame's or a worker's. */
export interface Source {
  tab: Tab;
  session: Session;
  from?: 'frame' | 'worker';
  shared: boolean;
  /** False if what happens there now, or happened `at` that time, is the person's business. */
  recording(at?: number): boolean;
}
