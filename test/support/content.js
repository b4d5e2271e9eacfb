import { joinBlocks } from '../../src/workers/cdp/page/reading/block.ts';
import { toBlocks } from '../../src/workers/cdp/page/reading/markdown.ts';

// These build a document's content as the injected script sends it, so that `read` can be tested without a browser.

/** Gives a function that makes a part of this kind from its children. */
export const part =
  (kind, fields) =>
  (...kids) => ({ kind, kids, ...fields });

export const block = part('block');
export const heading = (level, ...kids) => part('heading', { level })(...kids);
export const link = (value, ...kids) => part('link', { value })(...kids);
export const table = part('table');
export const th = part('cell', { header: true });
export const td = part('cell');
/** A string stands for a plain cell. */
export const row = (...cells) => part('row')(...cells.map((cell) => (typeof cell === 'string' ? td(cell) : cell)));

export const markdownOf = (...contents) => joinBlocks(toBlocks(contents, false), false);
export const plainTextOf = (...contents) => joinBlocks(toBlocks(contents, true), true);
