import { clip } from '../../../../core/text.ts';
import { rank } from '../snapshot/rank.ts';
import { type Block, joinBlocks, textOf } from './block.ts';

const MAX_PASSAGE = 1200;
const MAX_CONTEXT = 400;

interface Passage extends Block {
  /** The headings and terms that it stands under, outermost first. */
  trail: Block[];
  section: number;
  /** Its term, or else its section. A passage ranks higher if others of its topic match too. */
  topic: number;
}

/** The passages that match a query, best first. */
export function matchingPassages(blocks: Block[], query: string, plain: boolean): Match[] {
  const passages = passagesOf(blocks);
  // A query should not match a link's address.
  const words = passages.map(({ text }) => (plain ? text : text.replace(/\]\([^\s()]*\)|\\/g, '')));
  const topics = passages.map(({ topic }) => topic);
  const taken = new Set<number>();
  return rank(query, words, topics).flatMap((index) => {
    const match = passages[index];
    // A term is printed above its description, so it need not match by itself too.
    if (!match || taken.has(index) || (match.term && taken.has(index + 1))) return [];
    // A heading, or a term that is being defined, says little without what follows it.
    const own = [index];
    const introduces = match.level || (match.prose && match.text.length < 300 && !/[.!?。]\W*$/.test(match.text));
    let room = match.level ? MAX_PASSAGE / 2 : introduces ? 1 : 0;
    for (let at = index + 1; room > 0 && passages[at]?.section === match.section && !taken.has(at); at++) {
      own.push(at);
      room -= passages[at]?.text.length ?? 0;
    }
    for (const at of own) taken.add(at);
    return [{ trail: match.trail, blocks: own.flatMap((at) => passages[at] ?? []) }];
  });
}

interface Match {
  trail: Block[];
  blocks: Block[];
}

/** Writes a match, without the headings and table header that the previous match has printed. */
export function writeMatch({ trail, blocks }: Match, before: Match | undefined, plain: boolean): string {
  const given = [...(before?.trail ?? []), ...(before?.blocks ?? [])];
  const sameSection = given.findLast(({ level, term }) => level || term)?.text === trail.at(-1)?.text;
  const known = (heading: Block, at: number) => before?.trail[at] === heading && at < trail.length - 1;
  const headings = trail.filter((heading, at) => !(before && sameSection) && !known(heading, at));
  const header = blocks[0]?.tableHeader;
  if (header && sameSection && header === before?.blocks.at(-1)?.tableHeader) return `\n${blocks[0]?.text}`;
  const context = headings.map((heading) => `${clip(textOf(heading, plain), MAX_CONTEXT)}\n\n`).join('');
  return `${before ? '\n\n' : ''}${context}${header ? `${clip(header, MAX_PASSAGE)}\n` : ''}${joinBlocks(blocks, plain)}`;
}

function passagesOf(blocks: Block[]): Passage[] {
  const passages: Passage[] = [];
  const places = new Map<Block | undefined, number>();
  let [headings, section] = [[] as Block[], 0];
  for (const [place, block] of blocks.entries()) {
    const { text, level, term, terms = [] } = block;
    if (level) [headings, section] = [headings.filter((outer) => (outer.level ?? 0) < level), place];
    if (term) places.set(block, place);
    const trail = terms.length > 0 ? [...headings, ...terms] : headings;
    const topic = places.get(term ? block : terms.at(-1)) ?? section;
    for (let from = 0, to = 0; from < text.length; from = to) {
      to = cutAfter(text, from, MAX_PASSAGE);
      passages.push({ ...block, text: text.slice(from, to).trimEnd(), trail, section, topic });
    }
    if (level) headings = [...headings, block];
  }
  return passages;
}

/** Gives the end of a piece that starts at `from`: a line's end if one is near, and never inside a character. */
export function cutAfter(text: string, from: number, limit: number): number {
  if (text.length - from <= limit) return text.length;
  const piece = text.slice(from, from + limit);
  const near = ['\n\n', '\n', ' ', '>']
    .map((mark) => piece.lastIndexOf(mark) + mark.length)
    .find((end) => end > limit * 0.8);
  return from + (near ?? (/[\ud800-\udbff]$/.test(piece) ? limit - 1 : limit));
}
