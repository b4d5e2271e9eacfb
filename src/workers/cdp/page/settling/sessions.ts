import type { Session } from '../../connection/session.ts';
import type { CallScope } from '../call-scope.ts';

/** The tab's session and those of its cross-site frames. */
export function sessionsUnder(session: Session): Session[] {
  return [session, ...[...session.children].filter(({ isWorker }) => !isWorker).flatMap(sessionsUnder)];
}

/** Does something for each of them, and for each that comes later. */
export function forEverySession({ page }: CallScope, action: (session: Session) => void): void {
  const visit = (session: Session) => {
    if (session.isWorker) return;
    action(session);
    session.on('child', visit);
  };
  sessionsUnder(page.tab.session).forEach(visit);
}
