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
    | 'field'
    | 'frame'
    | Emphasis;
  kids: Content[];
  /** A link's or image's address, an item's marker, the language of code, or a frame's id. */
  value?: string;
  level?: number;
  /** The part is the first item of a list, or the first row of a row group. */
  first?: boolean;
  header?: boolean;
  /** Marks a block as the `dt` or `dd` of a description list. */
  role?: 'term' | 'definition';
  span?: [columns: number, rows: number];
  /** The ARIA index of a row or cell, for a grid whose DOM order is not its visual order. */
  index?: number;
  /** The part is a frame in which the selector has still to be searched for. */
  searched?: boolean;
}

export type Emphasis = 'strong' | 'em' | 'del' | 'code' | 'sup' | 'sub';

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
