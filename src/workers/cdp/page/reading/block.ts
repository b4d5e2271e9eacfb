/** A paragraph, heading, list item, table row or the like, as text. A query finds whole blocks. */
export interface Block {
  text: string;
  /** A heading's level. Its text has no `#` yet. */
  level?: number;
  /** It is running text, so a link or emphasis can enclose it. */
  prose?: boolean;
  item?: boolean;
  /** It follows the block before it with no empty line. */
  tight?: boolean;
  /** The header of the table in which it is a row. */
  tableHeader?: string;
  /** It is a term of a description list. */
  term?: boolean;
  /** The terms that it describes, outermost first. */
  terms?: Block[];
}

export function textOf({ text, level }: Block, plain: boolean): string {
  return level && !plain ? `${'#'.repeat(level)} ${text}` : text;
}

export function joinBlocks(blocks: Block[], plain: boolean): string {
  return blocks.map((block, index) => (index === 0 ? '' : block.tight ? '\n' : '\n\n') + textOf(block, plain)).join('');
}
