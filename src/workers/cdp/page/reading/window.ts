import { codedError } from '../../../../core/fault.ts';
import { type Block, joinBlocks } from './block.ts';
import { cutAfter, matchingPassages, writeMatch } from './passages.ts';

const PASSAGES_AT_ONCE = 8;

/** Gives the part of some content that fits a limit, and a line that says how to get the rest. */
export type TextWindow = (limit: number) => { text: string; more?: string };

export function wholeFrom(blocks: Block[], plain: boolean, offset: number): TextWindow {
  const all = sanitise(joinBlocks(blocks, plain));
  requireOffset(offset, all.length, 'characters');
  return (limit) => {
    const end = cutAfter(all, offset, limit);
    const text = all.slice(offset, end).toWellFormed();
    if (end === all.length) return { text };
    return { text, more: `more ${all.length - end} characters -- read with offset=${end}, or with a query or saveTo` };
  };
}

export function matchesFrom(blocks: Block[], plain: boolean, offset: number, query: string): TextWindow {
  const matches = matchingPassages(blocks, query, plain);
  if (matches.length === 0)
    return () => ({ text: '', more: 'more 0 matches -- try other words, or read without a query' });
  requireOffset(offset, matches.length, 'matches');
  return (limit) => {
    const wanted = matches.slice(offset, Number.isFinite(limit) ? offset + PASSAGES_AT_ONCE : undefined);
    let [text, next] = ['', offset];
    for (const [index, match] of wanted.entries()) {
      const passage = sanitise(writeMatch(match, wanted[index - 1], plain));
      if (text && text.length + passage.length > limit) break;
      text += passage;
      next++;
    }
    if (next === matches.length) return { text };
    return { text, more: `more ${matches.length - next} matches -- read with this query and offset=${next}` };
  };
}

/** Puts a page's content between two tags with a random name, so that the page cannot forge the closing one. */
export function fence(content: string, randomWord: () => string): string {
  let name: string;
  do name = `page-${randomWord()}`;
  while (content.includes(name));
  return `<${name}>\n${content}${content && '\n'}</${name}>`;
}

/** Removes the characters that control a terminal or the text's direction, and makes every line end `\n`. */
function sanitise(text: string): string {
  return text
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '')
    .toWellFormed();
}

function requireOffset(offset: number, total: number, unit: string): void {
  if (offset === 0 || offset < total) return;
  throw codedError('BAD_ARGUMENT', `offset: there are only ${total} ${unit}`, 'use a smaller one');
}
