import { withoutGlyphs } from '../text.ts';
import { pathOf } from '../tree.ts';
import { formatCounter } from './counter-styles.ts';
import { counterValues, ordinalOf, type Pseudo } from './counters.ts';

const STRING = /"(?:[^"\\]|\\.)*"/g;
/** A string, a function with its arguments, a keyword or the slash that comes before alternative text. */
const TOKEN = /"(?:[^"\\]|\\.)*"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|[\w-]+|\//g;
const ESCAPE = /\\([\da-f]{1,6}) ?|\\(.)/gi;
const USUAL_QUOTES = ['“', '”', '‘', '’'];
/** Older icon fonts draw their icons in place of ordinary characters. */
const ICON_FONT = /^[^,]*(icon|icomoon|awesome|glyph|dings)/i;

/** The text that a pseudo-element's `content` draws, and the alternative text that the page gives for it, if any. */
export function contentOf(element: Element, pseudo: Pseudo, style: CSSStyleDeclaration): [string, string?] {
  const { content } = style;
  if (content === 'normal' && pseudo === '::marker') return [listMarkerOf(element)];
  if (content === 'none' || content === 'normal' || style.display === 'none') return [''];
  const textOf = (token: string) => {
    if (token.startsWith('"')) return unquoted(token);
    if (token === 'open-quote' || token === 'close-quote') return quoteOf(element, style, token === 'close-quote');
    return token.startsWith('counter') ? counterOf(element, pseudo, token) : '';
  };
  const tokens: string[] = content.match(TOKEN) ?? [];
  const slash = tokens.indexOf('/');
  const text = withoutGlyphs((slash < 0 ? tokens : tokens.slice(0, slash)).map(textOf).join(''));
  const drawn = text.length === 1 && ICON_FONT.test(style.fontFamily) ? '' : text;
  return slash < 0 ? [drawn] : [drawn, tokens.slice(slash).map(textOf).join('')];
}

/** A list item's number, or the string that stands in its place. A bullet says nothing that the list does not. */
export function listMarkerOf(item: Element): string {
  const { listStyleType: type, listStyleImage } = getComputedStyle(item);
  if (listStyleImage !== 'none' || !formatCounter(1, type)) return '';
  return type.startsWith('"') ? withoutGlyphs(unquoted(type)) : `${formatCounter(ordinalOf(item), type)}. `;
}

function counterOf(element: Element, pseudo: Pseudo, token: string): string {
  const [separator] = token.match(STRING) ?? [];
  const [, name = '', style] = token.replace(STRING, '').match(/[^\s(),]+/g) ?? [];
  const values = counterValues(element, pseudo, name).map((value) => formatCounter(value, style));
  return separator ? values.join(unquoted(separator)) : (values.at(-1) ?? '');
}

function quoteOf(element: Element, { quotes }: CSSStyleDeclaration, closing: boolean): string {
  const marks = quotes === 'auto' ? USUAL_QUOTES : (quotes.match(STRING)?.map(unquoted) ?? []);
  const depth = pathOf(element).filter((outer) => outer !== element && outer.localName === 'q').length;
  return marks[Math.min(depth * 2, marks.length - 2) + Number(closing)] ?? '';
}

function unquoted(string: string): string {
  return string.slice(1, -1).replace(ESCAPE, (_, code, plain) => plain ?? String.fromCodePoint(Number(`0x${code}`)));
}
