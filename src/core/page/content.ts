import type { Mark } from './marks.ts';

/** A document's content as the injected script sends it: text, and the structure that Markdown can express. */
export type Content = string | Part;

export interface Part {
  kind:
    | 'block'
    /** A strip is a row of boxes side by side, which are joined into one line if they are short. */
    | 'strip'
    | 'heading'
    | 'item'
    | 'quote'
    | 'pre'
    | 'rule'
    | 'break'
    | 'table'
    | 'row'
    | 'cell'
    | 'link'
    | 'image'
    /** The words of something that has no text. If it is a small image, it has an address too. */
    | 'icon'
    | 'field'
    | 'frame'
    /** A frame's document that is a PDF, whose text the worker fills in. */
    | 'pdf'
    /** Text that keeps its white space, and is not escaped. */
    | 'verbatim'
    | Emphasis;
  kids: Content[];
  /** A link's or image's address, an item's marker, the language of code, or a frame's id. */
  value?: string;
  level?: number;
  /** The part is the first item of a list, or the first row of a row group. */
  first?: boolean;
  header?: boolean;
  /** The icon has no words, so its text only hints at how it looks. */
  hint?: boolean;
  /** Marks a block as the `dt` or `dd` of a description list. */
  role?: 'term' | 'definition';
  span?: [columns: number, rows: number];
  /** The ARIA index of a row or cell, for a grid whose DOM order is not its visual order. */
  index?: number;
  /** The part is a frame in which the selector has still to be searched for. */
  searched?: boolean;
}

export type Emphasis = 'strong' | 'em' | 'code' | Mark;

/** The outermost parts of one kind. */
export function partsIn(contents: Content[], kind: Part['kind'], found: Part[] = []): Part[] {
  for (const content of contents) {
    if (typeof content === 'string') continue;
    if (content.kind === kind) found.push(content);
    else partsIn(content.kids, kind, found);
  }
  return found;
}

/** The content as plain text, with its original spacing and a line for each block. */
export function rawText(contents: Content[]): string {
  const pieces: string[] = [];
  const endLine = () => pieces.length > 0 && !pieces.at(-1)?.endsWith('\n') && pieces.push('\n');
  const add = (content: Content) => {
    if (typeof content === 'string') return void (content && pieces.push(content));
    if (content.kind === 'break') return void pieces.push('\n');
    if (content.kind === 'block') endLine();
    content.kids.forEach(add);
    if (content.kind === 'block') endLine();
  };
  contents.forEach(add);
  return pieces.join('');
}
