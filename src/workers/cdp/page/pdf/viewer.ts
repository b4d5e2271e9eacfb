import { setTimeout as sleep } from 'node:timers/promises';
import { awakeNow } from '../../../../core/time.ts';
import { CdpError, ignoreClosed } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Frame } from '../../targets/frames.ts';
import { CALL_GROUP } from '../../targets/injected-script.ts';
import type { Tab } from '../../targets/tab.ts';
import type { CallScope } from '../call-scope.ts';
import { MAX_BYTES, pdfError } from './errors.ts';
import { isEdited, shownFile, type ViewerRefusal } from './viewer.page.ts';

// The file comes from Chrome's viewer, because the address may not give it again: it may have answered a form, work
// only once, or name a blob that was revoked. No request is made, so there is nothing for a lane's guards to judge.

const VIEWER_URL = 'chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/';
const LOAD_MS = 10_000;
const POLL_MS = 50;
/** Each piece is decoded on the CDP worker's thread, which other lanes are waiting for. */
const PIECE_BYTES = 1_000_000;

/** The bytes of the PDF that a frame shows, in pieces. It waits for a file that is still loading. */
export async function shownBytes({ page: { tab }, signal }: CallScope, frame: Frame): Promise<Buffer[]> {
  if (tab.requests.documentLength(frame.loaderId) > MAX_BYTES) throw pdfError('large');
  const deadline = awakeNow() + LOAD_MS;
  for (;;) {
    const session = viewerOf(tab, frame);
    const file = session && (await tab.interruptible(evaluate(session, `(${shownFile})(${MAX_BYTES})`)));
    if (session && file?.objectId) return tab.interruptible(readBlob(session, file.objectId));
    const refusal: ViewerRefusal = file?.value ?? 'loading';
    if (refusal !== 'loading' || awakeNow() > deadline) throw pdfError(session ? refusal : 'unsupported');
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Whether a form in the PDF has been filled in, so that the file may differ from one call to the next. */
export async function hasEdits(tab: Tab, frame: Frame): Promise<boolean> {
  const session = viewerOf(tab, frame);
  return !!session && (await tab.interruptible(evaluate(session, `(${isEdited})()`)))?.value === true;
}

function viewerOf(tab: Tab, frame: Frame): Session | undefined {
  return tab.frames.childrenOf(frame.id).find(({ url }) => url.startsWith(VIEWER_URL))?.session;
}

async function evaluate(session: Session, expression: string) {
  const request = { expression, awaitPromise: true, objectGroup: CALL_GROUP, silent: true };
  const answer = await session.send('Runtime.evaluate', request).catch(ignoreClosed);
  const thrown = answer?.exceptionDetails;
  if (thrown) throw pdfError('unsupported', new CdpError(thrown.exception?.description ?? thrown.text));
  return answer?.result;
}

async function readBlob(session: Session, objectId: string): Promise<Buffer[]> {
  const handle = `blob:${(await session.send('IO.resolveBlob', { objectId })).uuid}`;
  const pieces: Buffer[] = [];
  try {
    for (;;) {
      const { data, base64Encoded, eof } = await session.send('IO.read', { handle, size: PIECE_BYTES });
      pieces.push(Buffer.from(data, base64Encoded ? 'base64' : 'utf8'));
      if (eof) return pieces;
    }
  } finally {
    session.post('IO.close', { handle });
  }
}
