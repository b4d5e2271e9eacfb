import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { DocumentResponse } from '../../../../core/walls/measurement.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Session } from '../../connection/session.ts';

/** More than the back/forward cache holds. */
const KEPT_DOCUMENTS = 20;
/** Chrome keeps no bodies, unless a lane's log asks for them afterwards. */
export const NO_BODIES = { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 };

/** The status and headers of a tab's latest documents, by loader id, which is also the id of their request. */
export class Responses {
  readonly #documents = new Map<string, DocumentResponse | undefined>();

  constructor(session: Session, mainFrameId: string) {
    session.on('Network.requestWillBeSent', ({ type, frameId, requestId }) => {
      if (type !== 'Document' || frameId !== mainFrameId) return;
      this.#documents.set(requestId, undefined);
      dropOldest(this.#documents, KEPT_DOCUMENTS);
    });
    session.on('Network.responseReceived', ({ requestId, response: { status, headers } }) => {
      if (this.#documents.has(requestId)) this.#put(requestId, status, headers);
    });
    // A response that Chrome replaces with its own error page may be reported only here.
    session.on('Network.responseReceivedExtraInfo', ({ requestId, statusCode, headers }) => {
      const onlyNews = this.#documents.has(requestId) && !this.#documents.get(requestId);
      if (onlyNews && statusCode >= 400) this.#put(requestId, statusCode, headers);
    });
    session.send('Network.enable', NO_BODIES).catch(alreadyGone);
  }

  of(loaderId: string | undefined): DocumentResponse | undefined {
    return loaderId === undefined ? undefined : this.#documents.get(loaderId);
  }

  #put(requestId: string, status: number, headers: Protocol.Network.Headers): void {
    const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]);
    this.#documents.set(requestId, { status, headers: Object.fromEntries(named) });
  }
}
