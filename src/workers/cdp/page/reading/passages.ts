import { clip } from '../../../../core/text.ts';
import { rank } from '../snapshot/rank.ts';
import { type Block, joinBlocks, textOf } from './block.ts';
import { cutAfter } from './cut-after.ts';

const MAX_PASSAGE = 1200;
const MAX_CONTEXT = 400;

interface Passage extends Block {
  /** The headings and terms that it stands under, outermost first. */
  trail: Block[];
  section: number;
  /** A term and its description, or else the section. Passages of one topic lend each other their words. */
  topic: number;
}

/** The passages that match a query, best first. */
export function matchingPassages(blocks: Block[], query: string, plain: boolean): Match[] {
  const passages = passagesOf(blocks);
  // An address is no part of what a link says.
  const words = passages.map(({ text }) => (plain ? text : text.replace(/\]\([^\s()]*\)|\\/g, '')));
  const ranked = rank(
    query,
    words,
    passages.map(({ topic }) => topic),
  );
  const taken = new Set<number>();
  return ranked.flatMap((index) => {
    const match = passages[index];
    // A term has been given already if its description has.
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

/** A match as text, without the headings and table header that the one before it has given. */
export function writeMatch({ trail, blocks }: Match, before: Match | undefined, plain: boolean): string {
  const given = [...(before?.trail ?? []), ...(before?.blocks ?? [])];
  const sameSection = given.findLast(({ level, term }) => level || term)?.text === trail.at(-1)?.text;
  const known = (heading: Block, at: number) => before?.trail[at] === heading && at < trail.length - 1;
  const headings = trail.filter((heading, at) => !(before && sameSection) && !known(heading, at));
  const lead = blocks[0]?.lead;
  if (lead && sameSection && lead === before?.blocks.at(-1)?.lead) return `\n${blocks[0]?.text}`;
  const context = headings.map((heading) => `${clip(textOf(heading, plain), MAX_CONTEXT)}\n\n`).join('');
  return `${before ? '\n\n' : ''}${context}${lead ? `${clip(lead, MAX_PASSAGE)}\n` : ''}${joinBlocks(blocks, plain)}`;
}

function passagesOf(blocks: Block[]): Passage[] {
  const passages: Passage[] = [];
  const places = new Map<Block | undefined, number>();
  let [headings, section] = [[] as Block[], 0];
  for (const [place, block] of blocks.entries()) {
    const { text, level, term, policy = [] } = block;
    if (level) [headings, section] = [headings.filter((outer) => (outer.level ?? 0) < level), place];
    if (term) places.set(block, place);
    const trail = policy.length > 0 ? [...headings, ...policy] : headings;
    const topic = places.get(term ? block : policy.at(-1)) ?? section;
    for (let from = 0, to = 0; from < text.length; from = to) {
      to = cutAfter(text, from, MAX_PASSAGE);
      passages.push({ ...block, text: text.slice(from, to).trimEnd(), trail, section, topic });
    }
    if (level) headings = [...headings, block];
  }
  return passages;
}
