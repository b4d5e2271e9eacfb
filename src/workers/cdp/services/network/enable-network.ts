import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Request } from '../../targets/tab-events.ts';
import { BODY_BUFFERS, MAX_INLINE_BODY } from './bodies.ts';

const RENEW_AFTER_REQUESTS = 5000;
const QUIET_MS = 250;

/**
 * Enables `Network` with room for bodies. While it is on, a renderer keeps some kilobytes for each request that its
 * document has ever made. So it is turned off and on again now and then, at a quiet moment, since events are lost meanwhile.
 */
export function enableNetwork(tab: Tab, session: Session): void {
  const enable = () => {
    session.post('Network.enable', { ...BODY_BUFFERS, maxPostDataSize: MAX_INLINE_BODY });
    // Without this, a navigation would discard the bodies.
    if (session === tab.session) session.post('Network.configureDurableMessages', BODY_BUFFERS);
  };
  let requests = 0;
  let quiet: NodeJS.Timeout | undefined;
  const renew = () => {
    // Disabling the domain would end the emulation of being offline.
    if (session.ended || session.offline || tab.navigating) return;
    requests = 0;
    session.post('Network.disable');
    enable();
  };
  const onActivity = (request: Request, started = 0) => {
    if (request.session !== session) return;
    requests += started;
    clearTimeout(quiet);
    if (requests >= RENEW_AFTER_REQUESTS) quiet = setTimeout(renew, QUIET_MS);
  };
  session.subscriptions.defer(
    tab.events.on('request', (request) => onActivity(request, 1)),
    tab.events.on('response', (request) => onActivity(request)),
    tab.events.on('requestFinished', (request) => onActivity(request)),
  );
  enable();
}
