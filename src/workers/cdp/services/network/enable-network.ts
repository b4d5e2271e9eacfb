import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Source } from '../logs/source.ts';
import { BODY_BUFFERS, MAX_INLINE_BODY } from './bodies.ts';

const RENEW_AFTER = 5000;
const LULL_MS = 250;
const STIRS = ['Network.requestWillBeSent', 'Network.responseReceived', 'Network.loadingFinished'] as const;

/**
 * Turns `Network` on. While it is on, a renderer keeps some kilobytes for each request that its document has ever made,
 * whatever the buffers' sizes. So it is turned off and on again now and then, in a lull, since events in between are lost.
 */
export function enableNetwork({ tab, session, from }: Source): void {
  const enable = () => {
    session.send('Network.enable', { ...BODY_BUFFERS, maxPostDataSize: MAX_INLINE_BODY }).catch(alreadyGone);
    // Otherwise a navigation would take the bodies with it.
    if (!from) session.send('Network.configureDurableMessages', BODY_BUFFERS).catch(alreadyGone);
  };
  let requests = 0;
  let lull: NodeJS.Timeout | undefined;
  const renew = () => {
    // Turning it off would put the tab back online.
    if (session.ended || session.offline || tab.navigating) return;
    requests = 0;
    session.send('Network.disable').catch(alreadyGone);
    enable();
  };
  session.on('Network.requestWillBeSent', () => requests++);
  for (const event of STIRS) {
    session.on(event, () => {
      clearTimeout(lull);
      if (requests >= RENEW_AFTER) lull = setTimeout(renew, LULL_MS);
    });
  }
  enable();
}
