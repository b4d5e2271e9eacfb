import './dom-matrix.ts';
// With its worker's code loaded already, pdf.js parses in this thread.
import 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import { fileURLToPath } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import { getDocument, type PDFDocumentProxy, VerbosityLevel } from 'pdfjs-dist/legacy/build/pdf.mjs';
import type { PdfMessage } from '../../core/page/pdf.ts';
import { type Annotation, annotationLines } from './annotations.ts';
import { paragraphsOf } from './paragraphs.ts';

const MAX_PAGE_CHARACTERS = 1_000_000;

const { data, firstPage }: { data: Uint8Array; firstPage: number } = workerData;
const send = (message: PdfMessage) => parentPort?.postMessage(message);

// In a damaged file, pdf.js leaves promises rejected that nobody waits for. The call that is awaited fails as well.
process.on('unhandledRejection', () => {});

const pdf = await getDocument({
  data,
  // Many Chinese, Japanese and Korean files name one of these tables and do not include it.
  cMapUrl: `${fileURLToPath(new URL('./cmaps', import.meta.url))}/`,
  isEvalSupported: false,
  useWasm: false,
  verbosity: VerbosityLevel.ERRORS,
}).promise.catch((error: Error) => {
  send({ type: 'failed', cause: error.name === 'PasswordException' ? 'password' : 'damaged' });
});

if (pdf) {
  send({ type: 'opened', pages: pdf.numPages });
  for (let number = firstPage; number <= pdf.numPages; number++)
    send(await readPage(pdf, number).catch((): PdfMessage => ({ type: 'page' })));
}
process.exit();

async function readPage(document: PDFDocumentProxy, number: number): Promise<PdfMessage> {
  const page = await document.getPage(number);
  const [{ items, styles }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations()]);
  page.cleanup();
  const runs = items.flatMap((item) =>
    'str' in item ? { ...item, monospace: styles[item.fontName]?.fontFamily === 'monospace' } : [],
  );
  const added = annotationLines(annotations as Annotation[]).join('\n');
  const paragraphs = [...paragraphsOf(runs), ...(added ? [added] : [])];
  const length = paragraphs.reduce((sum, { length }) => sum + length, 0);
  return length > MAX_PAGE_CHARACTERS ? { type: 'page' } : { type: 'page', paragraphs };
}
