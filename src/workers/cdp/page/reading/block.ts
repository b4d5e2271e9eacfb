/** A paragraph, heading, list item, table row or the like, written out. It is also what a query finds. */
export interface Block {
  text: string;
  /** A heading's level. Its text has no `#` yet. */
  level?: number;
  /** Running text, which a link or emphasis can go around. */
  prose?: boolean;
  item?: boolean;
  /** Follows the block before it with no empty line. */
  tight?: boolean;
  /** What it makes no sense without: a row's table header. */
  lead?: string;
  /** It is a term of a description list. */
  term?: boolean;
  /** The terms that it describes, outermost first. */
  policy?: Block[];
}

export function textOf({ text, level }: Block, plain: boolean): string {
  return level && !plain ? `${'#'.repeat(level)} ${text}` : text;
}

export function joinBlocks(blocks: Block[], plain: boolean): string {
  return blocks.map((block, index) => (index === 0 ? '' : block.tight ? '\n' : '\n\n') + textOf(block, plain)).join('');
}
