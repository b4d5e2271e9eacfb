/** What a document shows, as its agent sends it: words, and the structure that Markdown can express. */
export type Content = string | Part;

export interface Part {
  kind:
    | 'block'
    /** Boxes set side by side, which make one line if they are short. */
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
  /** The first item of a list, or the first row of a group. */
  first?: boolean;
  header?: boolean;
  /** A block of a description list. */
  role?: 'term' | 'definition';
  span?: [columns: number, rows: number];
  /** A row's or cell's place, in a grid that draws them in another order. */
  index?: number;
  /** A frame in which the selector is still to be looked for. */
  searched?: boolean;
}

export type Emphasis = 'strong' | 'em' | 'del' | 'code' | 'sup' | 'sub';

/** The words alone, with their own spacing and a line for each block. */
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
