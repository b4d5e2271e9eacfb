import type { Protocol } from 'devtools-protocol';
import { clip, quoteVisibly } from '../../../../core/text.ts';
import { stringify } from '../../services/console/console-text.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Request } from '../../targets/tab-events.ts';
import { shortAddress } from './sent-requests.ts';

const MAX_KEPT = 4000;
const MAX_SHOWN = 160;

/** Counts a tab's uncaught errors and failed requests, and keeps the first one's message. */
export class PageErrors {
  #count = 0;
  #first?: string;

  constructor(tab: Tab, isRecorded: () => boolean) {
    const { events, session } = tab;
    // A request that the person caused may fail only after they have handed the tab back.
    const unrecorded = new WeakSet<Request>();
    events.on('request', (request) => isRecorded() || unrecorded.add(request));
    const note = (message: string, request?: Request) => {
      this.#count++;
      if (isRecorded() && !(request && unrecorded.has(request))) this.#first ??= clip(message, MAX_KEPT);
    };
    // Chrome also calls a request failed if its answer is an error with no body.
    const counted = new WeakSet<Request>();
    const noteRequest = (request: Request, outcome: string | number) => {
      if (isIcon(request) || counted.has(request)) return;
      counted.add(request);
      note(`${request.method} ${shortAddress(request.url, tab.url)} ${outcome}`.trim(), request);
    };
    session.on('Runtime.exceptionThrown', ({ exceptionDetails }) => note(messageOf(exceptionDetails)));
    events.on('requestFailed', (request, { canceled, errorText }, from) => {
      if (from === session && !canceled) noteRequest(request, errorText);
    });
    events.on('response', (request, { response: { status } }, from) => {
      if (from === session && status >= 400) noteRequest(request, status);
    });
  }

  /** The head's line for the errors since this was last called. `clean` takes the secrets out of a text. */
  take(clean: (text: string) => string): string[] {
    const first = this.#first === undefined ? '' : ` ${quoteVisibly(clean(this.#first), MAX_SHOWN)}`;
    const lines = this.#count > 0 ? [`errors ${this.#count}${first}`] : [];
    [this.#count, this.#first] = [0, undefined];
    return lines;
  }
}

/** Chrome asks for a page's icon by itself, and most small sites have none. */
function isIcon({ type, url }: Request): boolean {
  return /\/favicon\.ico(\?|$)/.test(url) || (type === 'Other' && /icon|\.(ico|png|svg|gif)(\?|$)/i.test(url));
}

function messageOf({ text, exception }: Protocol.Runtime.ExceptionDetails): string {
  const [message = ''] = (exception ? stringify(exception) : text).split(/\n\s+at /);
  return message;
}
