import { type Content, type Emphasis, type Part, partsIn, rawText } from '../../../../core/page/content.ts';
import { MARKS } from '../../../../core/page/marks.ts';
import { type Block, joinBlocks } from './block.ts';
import { escapeAddress, escapeLineStarts, escapeWords, ticksAround } from './escape.ts';
import { keepSpaces, restoreSpaces, tidy } from './spaces.ts';
import { isLayout, rowsOf, tableBlocks } from './table.ts';

const MAX_STRIP = 200;
type Wrapping = Exclude<Emphasis, 'code'>;
const IN_MARKDOWN: Record<Wrapping, readonly [string, string]> = { ...MARKS, strong: ['**', '**'], em: ['*', '*'] };
/** Plain text keeps only the marks without which its words would mean something else. */
const IN_TEXT: Partial<typeof IN_MARKDOWN> = { del: MARKS.del, ins: MARKS.ins, sup: ['^', ''], sub: ['_', ''] };

/** Converts content to blocks of Markdown or, if `plain`, of text. */
export function toBlocks(contents: Content[], plain: boolean): Block[] {
  const blocks = new Writer(plain, []).write(contents).end();
  for (const block of blocks) {
    block.text = restoreSpaces(block.text);
    block.tableHeader &&= restoreSpaces(block.tableHeader);
  }
  return blocks;
}

/** Writes one element's content. Inline content gathers in `#line` until a block ends it. */
class Writer {
  readonly #plain: boolean;
  readonly #ancestors: Part['kind'][];
  readonly #blocks: Block[] = [];
  #line = '';
  #term?: Block;

  constructor(plain: boolean, ancestors: Part['kind'][]) {
    this.#plain = plain;
    this.#ancestors = ancestors;
  }

  write(contents: Content[]): this {
    for (const content of contents) {
      if (typeof content === 'string') this.#line += this.#words(content);
      else this.#part(content);
    }
    return this;
  }

  end(): Block[] {
    if (!this.#line) return this.#blocks;
    const text = tidy(this.#line);
    this.#line = '';
    const bare = this.#plain || this.#ancestors.includes('cell') || this.#ancestors.includes('heading');
    if (text) this.#blocks.push({ text: bare ? text : escapeLineStarts(text), prose: true });
    return this.#blocks;
  }

  #part(part: Part): unknown {
    const { kind, kids, value = '' } = part;
    switch (kind) {
      case 'block':
      case 'frame':
      case 'pdf':
      case 'cell':
        return this.#block(part);
      case 'strip':
        return this.#strip(part);
      case 'heading':
        return this.#heading(part);
      case 'item':
        return this.#item(part);
      case 'quote':
        return this.#quote(part);
      case 'pre':
        return this.#pre(rawText(kids), value);
      case 'rule':
        return this.#add(this.#plain ? [] : [{ text: '---' }]);
      case 'break':
        return this.#append('\n');
      case 'table':
        return this.#table(part);
      case 'row':
        return this.#part({ kind: 'block', kids: [{ kind: 'strip', kids }] });
      case 'link':
        return this.#plain || !value ? this.write(kids) : this.#link(part);
      case 'image':
        return this.#plain || this.#append(`![${escapeWords(rawText(kids), true)}](${escapeAddress(value)})`);
      case 'icon':
        if (value && !this.#plain) return this.#part({ ...part, kind: 'image' });
        if (this.#ancestors.includes('link')) return this.write([' ', ...kids, ' ']);
        return kids.length > 0 && this.#append(` [icon: ${this.#words(rawText(kids))}] `);
      case 'verbatim':
        return this.#append(keepSpaces(rawText(kids)));
      case 'field':
        return this.#append(` [${this.#words(rawText(kids))}] `);
      case 'code':
        return this.#code(part);
      default:
        return this.#emphasis(part, kind);
    }
  }

  #words(words: string): string {
    return this.#plain ? words : escapeWords(words, this.#ancestors.includes('link'));
  }

  #append(text: string): void {
    this.#line += text;
  }

  #add(blocks: Block[]): void {
    this.end();
    for (const block of blocks) this.#blocks.push(block);
  }

  #inside({ kind, kids }: Part): Writer {
    return new Writer(this.#plain, this.#ancestors.includes(kind) ? this.#ancestors : [...this.#ancestors, kind]).write(
      kids,
    );
  }

  #block({ kids, role }: Part): void {
    const [start, term] = [this.end().length, this.#term];
    this.write(kids).end();
    if (role === 'term') {
      this.#term = this.#blocks[start];
      if (this.#term) this.#term.term = true;
    } else if (role === 'definition' && term) {
      for (const block of this.#blocks.slice(start)) block.terms = [term, ...(block.terms ?? [])];
      this.#term = term;
    }
  }

  #strip(part: Part) {
    const inner = this.#inside(part);
    if (inner.#blocks.length === 0) return this.#append(inner.#line);
    const blocks = inner.end();
    const short = blocks.every(({ prose, text }) => prose && text.length <= MAX_STRIP && !text.includes('\n'));
    if (short && blocks.length <= part.kids.length) this.#append(blocks.map(({ text }) => text).join(' '));
    else this.#add(blocks);
  }

  #heading(part: Part): void {
    const blocks = this.#inside(part).end();
    const text = blocks.map((block) => block.text.replaceAll('\n', ' ')).join(' ');
    this.#add(text ? [{ text, level: part.level }] : []);
  }

  #item(part: Part): void {
    const blocks = this.#inside(part).end();
    if (blocks.length === 0) return;
    const marker = `${part.value} `;
    const tightened = blocks.map((block) => (block.item ? { ...block, tight: true } : block));
    const body = joinBlocks(tightened, this.#plain);
    const tight = !part.first && this.end().at(-1)?.item;
    this.#add([{ text: marker + body.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`), item: true, tight }]);
  }

  #quote(part: Part) {
    const blocks = this.#inside(part).end();
    if (this.#plain || blocks.length === 0) return this.#add(blocks);
    const quoted = joinBlocks(blocks, false).replace(/^(?=.)/gm, '> ');
    this.#add([{ text: quoted.replace(/^$/gm, '>') }]);
  }

  #code({ kids }: Part) {
    if (this.#plain || partsIn(kids, 'link').length > 0) return this.write(kids);
    const [first] = kids;
    const code = rawText(kids);
    const verbatim = typeof first === 'object' && first.kind === 'verbatim' && code.trim();
    this.#append(verbatim ? codeLines(code.trimEnd()) : around(code.replaceAll('\n', ' '), codeSpan));
  }

  #pre(raw: string, language: string) {
    const code = raw.replace(/^\n+/, '').trimEnd();
    if (!code) return;
    const inCell = this.#ancestors.includes('cell');
    if (this.#plain) return this.#add([{ text: inCell ? keepSpaces(code) : code }]);
    // Markdown allows no code block in a table's cell.
    if (inCell) return this.#add([{ text: codeLines(code) }]);
    const ticks = ticksAround(code, 3);
    this.#add([{ text: `${ticks}${language}\n${code}\n${ticks}` }]);
  }

  #table(table: Part): void {
    const { rows, rest } = rowsOf(table);
    if (isLayout(rows)) return void this.#part({ kind: 'block', kids: table.kids });
    this.#part({ kind: 'block', kids: rest });
    const cellText = (cell: Part) => {
      const blocks = this.#inside(cell).end();
      const text = blocks.map((block) => block.text).join('\n');
      return this.#plain ? text.replace(/\s+/g, ' ') : text.replaceAll('|', '\\|').replace(/\n+/g, '<br>');
    };
    this.#add(tableBlocks(rows, cellText, this.#plain));
  }

  #link(part: Part) {
    const address = escapeAddress(part.value ?? '');
    const link = (text: string) => `[${text.replace(/\n+/g, ' ')}](${address})`;
    const inner = this.#inside(part);
    if (inner.#blocks.length === 0) return this.#append(around(inner.#line, link));
    // A Markdown link cannot enclose blocks, so only a card's title is linked.
    const blocks = inner.end();
    const title = blocks.find(({ level }) => level) ?? blocks.find(({ prose }) => prose);
    if (title) title.text = link(title.text);
    this.#add(title ? blocks : [...blocks, { text: `<${address}>` }]);
  }

  #emphasis(part: Part, kind: Wrapping): void {
    const [open, close] = this.#plain ? (IN_TEXT[kind] ?? ['', '']) : IN_MARKDOWN[kind];
    const [only] = part.kids;
    const footnote = kind === 'sup' && !this.#plain && typeof only === 'object' && only.kind === 'link';
    if (footnote || this.#ancestors.includes(kind)) return void this.write(part.kids);
    const mark = (text: string) => text.replace(/.+/g, (line) => around(line, (words) => open + words + close));
    const inner = this.#inside(part);
    if (inner.#blocks.length === 0) this.#append(mark(inner.#line));
    else this.#add(inner.end().map((block) => (block.prose ? { ...block, text: mark(block.text) } : block)));
  }
}

/** Wraps a text in markup, but leaves the spaces at its ends outside, as Markdown requires. */
function around(text: string, wrap: (words: string) => string): string {
  const words = text.trim();
  return words
    ? text.slice(0, text.length - text.trimStart().length) + wrap(words) + text.slice(text.trimEnd().length)
    : text;
}

function codeLines(code: string): string {
  return keepSpaces(code).replace(/.+/g, codeSpan);
}

function codeSpan(code: string): string {
  const ticks = ticksAround(code, 1);
  return ticks.length > 1 ? `${ticks} ${code} ${ticks}` : ticks + code + ticks;
}
