import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { ignoreCodes, logError } from '../../../../core/fault.ts';
import type { PdfFailure, PdfMessage, PdfRequest } from '../../../../core/page/pdf.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { Frame } from '../../targets/frames.ts';
import type { CallScope } from '../call-scope.ts';
import { pdfError } from './errors.ts';
import { hasEdits, shownBytes } from './viewer.ts';

export interface PdfText {
  /** How many pages the file has. */
  total: number;
  /** The paragraphs of the pages that have been tried so far. A page that could not be read has no list. */
  pages: (string[] | undefined)[];
  characters: number;
}

const MAX_MEMORY_MB = 750;
const MAX_CHARACTERS = 20_000_000;
/** No code in a file can be run as JavaScript, and pdf.js cannot load its optional native package. */
const NODE_FLAGS = ['--disallow-code-generation-from-strings', '--no-addons'];

/** `Frames` makes a new record for each document, so a text is forgotten with its document. */
const texts = new WeakMap<Frame, PdfText>();

/** The text of the PDF that a frame shows, as far as it can be read in `ms`. A later call goes on from there. */
export async function pdfText(scope: CallScope, frame: Frame, ms: number): Promise<PdfText> {
  if (texts.has(frame) && (await hasEdits(scope.page.tab, frame))) texts.delete(frame);
  const text = texts.get(frame) ?? { total: 0, pages: [], characters: 0 };
  if (text.total > 0 && text.pages.length === text.total) return text;

  const bytes = await shownBytes(scope, frame);
  const [deadline, known] = [awakeNow() + ms, text.pages.length];
  let failure: PdfFailure | undefined;
  do {
    failure = await readInProcess(bytes, text, deadline - awakeNow(), scope.signal);
    if (text.total === 0) throw pdfError(failure ?? 'damaged');
    // A page that takes all of the memory or all of the time is given up, so that those after it can be read.
    const stuck = failure !== 'time' || text.pages.length === known;
    if (stuck && text.pages.length < text.total) text.pages.push(undefined);
  } while (failure !== 'time' && text.pages.length < text.total && awakeNow() < deadline);
  if (text.pages.length === text.total && !text.pages.some(Boolean)) throw pdfError(failure ?? 'damaged');
  texts.set(frame, text);
  return text;
}

/** Adds the next pages to `text`, and says why that stopped early, if it did. */
async function readInProcess(bytes: Buffer[], text: PdfText, ms: number, signal: AbortSignal) {
  const request: PdfRequest = { firstPage: text.pages.length + 1, ms, megabytes: MAX_MEMORY_MB };
  const program = fileURLToPath(new URL('./pdf-reader.js', import.meta.url));
  const subprocess = spawn(process.execPath, [...NODE_FLAGS, program, JSON.stringify(request)], {
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
    killSignal: 'SIGKILL',
    signal,
  });
  subprocess.on('error', (error) => signal.aborted || logError(error));
  pipeline(Readable.from(bytes), subprocess.stdin)
    .catch(ignoreCodes('EPIPE', 'EOF', 'ERR_STREAM_PREMATURE_CLOSE'))
    .catch(logError);
  try {
    for await (const line of createInterface(subprocess.stdout)) {
      signal.throwIfAborted();
      const message: PdfMessage = JSON.parse(line);
      if (message.type === 'failed') return message.cause;
      if (message.type === 'opened') text.total = message.pages;
      else text.pages.push(message.paragraphs);
      text.characters += line.length;
      if (text.characters > MAX_CHARACTERS) throw pdfError('long');
    }
    signal.throwIfAborted();
    return undefined;
  } finally {
    subprocess.kill();
  }
}
