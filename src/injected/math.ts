import { setOf } from './lookup.ts';
import { tidy } from './text.ts';
import { childrenOf, isElement, isText } from './tree.ts';
import { readable, type Visibility, visibilityWithin } from './visibility.ts';

// Writes MathML as one line, the way that a formula is typed: 1/2, 10^3, sqrt(x+1).

const UNSPOKEN = setOf('annotation annotation-xml mphantom script style');
/** A number, a word or any one character, none of which needs brackets. */
const ONE_TERM = /^(\d+([.,]\d+)?|\p{L}+|.|\p{L}*\([^()]*\))$/u;
/** These stand for multiplication and the like, and are not drawn. */
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;
const MAX_TWIN = 500;

/** The formula that a `math` element shows. */
export function mathText(visibility: Visibility): string {
  const text = tidy(write(visibility, true));
  // With nothing readable in it, a formula would still leave its brackets and signs.
  return visibility.visible && /[^()[\]/^_,; ]/.test(text.replace(/sqrt|root|over/g, '')) ? text : '';
}

/**
 * Libraries such as KaTeX and MathJax draw a formula with positioned glyphs, in no useful order, and put its MathML
 * beside them for screen readers. Given the element that holds the glyphs, this gives that formula.
 */
export function drawnFormula({ element, parent, visible }: Visibility): string | undefined {
  if (element.getAttribute('aria-hidden') !== 'true' || !visible || parent?.element.childElementCount !== 2)
    return undefined;
  const twin = element.previousElementSibling ?? element.nextElementSibling;
  const math = twin?.firstElementChild;
  if (!twin || math?.localName !== 'math') return undefined;
  const visibility = visibilityWithin(math, visibilityWithin(twin, parent));
  const text = visibility.visible ? '' : tidy(write(visibility, false));
  return text && text.length <= MAX_TWIN ? text : undefined;
}

function write(visibility: Visibility, onlyReadable: boolean): string {
  const { element, tag, display } = visibility;
  if (UNSPOKEN.has(tag) || (onlyReadable && display === 'none')) return '';
  const parts = childrenOf(element).flatMap((child) => {
    if (isElement(child)) return write(visibilityWithin(child, visibility), onlyReadable);
    if (!isText(child) || !child.data.trim() || (onlyReadable && !readable(visibility, child))) return [];
    return tag === 'mtext' ? child.data : child.data.trim().replace(INVISIBLE_OPERATORS, '');
  });
  const [first = '', second = '', third = ''] = parts;
  switch (tag) {
    case 'mfrac':
      return Number.parseFloat(element.getAttribute('linethickness') ?? '') === 0
        ? `${term(first)} over ${term(second)}`
        : `${term(first)}/${term(second)}`;
    case 'msqrt':
      return `sqrt(${row(element, parts)})`;
    case 'mroot':
      return `root(${first}, ${second})`;
    case 'msup':
    case 'mover':
      return base(first) + script('^', second);
    case 'msub':
    case 'munder':
      return base(first) + script('_', second);
    case 'msubsup':
    case 'munderover':
      return base(first) + script('_', second) + script('^', third);
    case 'mmultiscripts':
      return multiscripts(element, parts);
    case 'mtable':
      return `[${parts.join('; ')}]`;
    case 'mtr':
      return parts.join(', ');
    case 'mspace':
      return ' ';
    default:
      return row(element, parts);
  }
}

/** Keeps a fraction or a script apart from its neighbours, or 2½ would read 21/2. */
function row({ children }: Element, parts: string[]): string {
  const layered = (index: number) => /[/^_]/.test(parts[index] ?? '') && children[index]?.localName !== 'mo';
  const joint = (index: number) => {
    const [before = '', after = ''] = [parts[index - 1], parts[index]];
    const touching = /[\p{L}\p{N})∑∏∫]$/u.test(before) && /^[\p{L}\p{N}(]/u.test(after);
    const words = /\p{L}{2}$/u.test(before) && /^[\p{L}\p{N}]/u.test(after);
    return words || (touching && (layered(index - 1) || after.includes('/'))) ? ' ' : '';
  };
  return parts.map((part, index) => joint(index) + part).join('');
}

/** The scripts come in pairs, lower then upper, and those after `mprescripts` stand before the base. */
function multiscripts({ children }: Element, [first = '', ...rest]: string[]): string {
  const split = [...children].findIndex(({ localName }) => localName === 'mprescripts');
  const pairs = (scripts: string[]) => scripts.map((text, index) => script(index % 2 ? '^' : '_', text)).join('');
  if (split < 0) return base(first) + pairs(rest);
  return `${pairs(rest.slice(split))} ${base(first)}${pairs(rest.slice(0, split - 1))}`;
}

function script(sign: '^' | '_', text: string): string {
  return text && sign + term(text);
}

function base(text: string): string {
  return /[-+−/^= ]/.test(text) ? term(text) : text;
}

function term(text: string): string {
  return ONE_TERM.test(text) ? text : `(${text})`;
}
