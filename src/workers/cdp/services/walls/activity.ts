import type { Protocol } from 'devtools-protocol';
import { awakeNow } from '../../../../core/awake.ts';
import type { Session } from '../../connection/session.ts';

/** What may still bring a wall back. Images and streams cannot. */
const DECISIVE: (Protocol.Network.ResourceType | undefined)[] = ['Document', 'Script', 'XHR', 'Fetch'];
/** A later refresh keeps a page up to date, and is no redirect. */
const SOON_SECONDS = 5;

/** Follows a page's requests until `stop()`, to tell whether it is waiting for an answer or about to refresh. */
export function followActivity(session: Session, mainFrameId: string): { busy(): boolean; stop(): void } {
  const unanswered = new Set<string>();
  const sent = ({ requestId, type, loaderId }: Protocol.Network.RequestWillBeSentEvent) => {
    // A worker's script has no loader, and its answer is told only to the worker.
    if (DECISIVE.includes(type) && loaderId) unanswered.add(requestId);
  };
  const answered = ({ requestId }: { requestId: string }) => unanswered.delete(requestId);
  let refreshAt = 0;
  const scheduled = ({ frameId, delay }: Protocol.Page.FrameScheduledNavigationEvent) => {
    if (frameId === mainFrameId && delay <= SOON_SECONDS) refreshAt = awakeNow() + delay * 1000;
  };
  const replaced = ({ frame }: Protocol.Page.FrameNavigatedEvent) => {
    if (frame.id !== mainFrameId) return;
    unanswered.clear();
    refreshAt = 0;
  };
  session.on('Page.frameScheduledNavigation', scheduled);
  session.on('Network.requestWillBeSent', sent);
  session.on('Network.responseReceived', answered);
  session.on('Network.loadingFailed', answered);
  session.on('Page.frameNavigated', replaced);
  return {
    busy: () => unanswered.size > 0 || awakeNow() < refreshAt,
    stop() {
      session.off('Page.frameScheduledNavigation', scheduled);
      session.off('Network.requestWillBeSent', sent);
      session.off('Network.responseReceived', answered);
      session.off('Network.loadingFailed', answered);
      session.off('Page.frameNavigated', replaced);
    },
  };
}
