import type { Content } from '../../core/page/content.ts';
import { frameIdOf } from '../frames.ts';
import { refuse, requireCss } from '../refusal.ts';
import { countHostCandidates } from '../snapshot/discovery.ts';
import { elementOf, MAX_ELEMENTS } from '../snapshot/elements.ts';
import { childrenOf, isElement } from '../tree.ts';
import { leftOut, startReading } from '../undrawn/collection.ts';
import { markupOf } from './markup.ts';
import { VisibilityCache } from './visibility-cache.ts';
import { visibleContent } from './visible-content.ts';

const MAX_CHARACTERS = 60_000_000;

export interface Wanted {
  html: boolean;
  /** The element to read or to search in. The default is the whole document. */
  id?: number;
  selector?: string;
}

/** Reads the document for the `read` tool. Returns its content as JSON text, and the selector's match count. */
export function readContent({ html, id, selector }: Wanted) {
  const root = id === undefined ? document.documentElement : elementOf(id);
  const cache = new VisibilityCache();
  const contents: Content[] = [];
  let [matches, size] = [0, 0];
  startReading();

  const take = (element: Element) => {
    size += element.getElementsByTagName('*').length + 1;
    if (size > MAX_ELEMENTS) tooLarge(`at least ${size} elements, and read covers ${MAX_ELEMENTS}`);
    matches++;
    contents.push({ kind: 'block', kids: html ? markupOf(element, cache) : visibleContent(element, cache) });
  };
  const search = (element: Element, css: string) => {
    if (element.matches(css)) return take(element);
    cache.noteHostCandidate(element);
    const value = frameIdOf(element);
    if (value && (html || cache.of(element).visible)) contents.push({ kind: 'frame', kids: [], value, searched: true });
    for (const child of childrenOf(element)) if (isElement(child)) search(child, css);
  };
  if (root && selector === undefined) take(root);
  else if (root && selector !== undefined) search(root, requireCss(selector));

  const json = JSON.stringify(contents);
  if (json.length > MAX_CHARACTERS) tooLarge(`about ${json.length} characters, and read covers ${MAX_CHARACTERS}`);
  const title = document.title.toWellFormed();
  return { json, matches, title, leftOut: leftOut(), suspects: countHostCandidates() };
}

function tooLarge(amount: string): never {
  return refuse('PAGE_TOO_LARGE', `there are ${amount}`, 'read a part with a selector, or use evaluate');
}
