import { faultOf } from '../../../../core/fault.ts';
import { type Content, partsIn } from '../../../../core/page/content.ts';
import { count } from '../../../../core/text.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { CallScope } from '../call-scope.ts';
import { type PdfText, pdfText } from './text.ts';

/** The time for all the PDFs of one call. */
const READ_MS = 20_000;
/** With less time left than this, another PDF is not begun. */
const LEAST_MS = 5000;
const MAX_RANGES = 20;

/**
 * Puts the text of each PDF among the contents into its frame, and gives a line of the head for each. One that cannot
 * be read fails the call only if it is all that was asked for.
 */
export async function fillPdfs(scope: CallScope, contents: Content[]): Promise<string[]> {
  const deadline = awakeNow() + READ_MS;
  const notes = new Set<string>();
  for (const part of partsIn(contents, 'pdf')) {
    const frame = scope.page.tab.frames.get(part.value);
    if (!frame) notes.add('pdf -- its frame has gone; read again');
    else if (part.searched) notes.add('pdf -- a selector finds nothing inside a PDF; read without one for its text');
    else if (deadline - awakeNow() < LEAST_MS) notes.add('pdf -- there was no time for every PDF; read again');
    else
      try {
        const text = await pdfText(scope, frame, deadline - awakeNow());
        part.kids = contentOf(text);
        notes.add(noteOf(text));
      } catch (error) {
        const { code, what, next } = faultOf(error);
        if (!['PDF_UNREADABLE', 'PAGE_TOO_LARGE'].includes(code) || holdsOnly(contents, part)) throw error;
        notes.add(`pdf unreadable -- ${what}; ${next}`);
      }
  }
  return [...notes];
}

function contentOf({ total, pages }: PdfText): Content[] {
  return pages.flatMap((paragraphs = ['[unreadable]'], index): Content[] => [
    { kind: 'block', kids: [{ kind: 'heading', level: 2, kids: [`Page ${index + 1} of ${total}`] }] },
    ...(paragraphs.length > 0 ? paragraphs : ['[no text]']).map(
      (text): Content => ({ kind: 'block', kids: [{ kind: 'verbatim', kids: [text] }] }),
    ),
  ]);
}

function noteOf({ total, pages }: PdfText): string {
  const where = (test: (paragraphs?: string[]) => boolean) => pages.flatMap((page, at) => (test(page) ? at + 1 : []));
  const [blank, failed] = [where((page) => page?.length === 0), where((page) => !page)];
  const advice = [
    blank.length > 0 && `no text on ${ranges(blank)}, as in a scan`,
    failed.length > 0 && `${ranges(failed)} could not be read`,
    blank.length + failed.length > 0 && 'scroll there and take a screenshot',
    pages.length < total && `only ${count(pages.length, 'page')} could be read in time; read again for more`,
  ].filter(Boolean);
  return `pdf ${count(total, 'page')}${advice.length > 0 ? ` -- ${advice.join('; ')}` : ''}`;
}

/** Writes ascending page numbers as `pages 2, 5-9`. */
function ranges(numbers: number[]): string {
  const starts = numbers.filter((number, at) => numbers[at - 1] !== number - 1);
  const ends = numbers.filter((number, at) => numbers[at + 1] !== number + 1);
  const all = starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`));
  const rest = all.length > MAX_RANGES ? ' and more' : '';
  return `${numbers.length === 1 ? 'page' : 'pages'} ${all.slice(0, MAX_RANGES).join(', ')}${rest}`;
}

function holdsOnly(contents: Content[], part: Content): boolean {
  return contents.every(
    (content) =>
      content === part ||
      (typeof content === 'string' ? !content.trim() : content.kids.length > 0 && holdsOnly(content.kids, part)),
  );
}
