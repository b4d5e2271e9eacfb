import type { PageMarks, WantedMarks } from '../../core/walls/measurement.ts';
import type { LoginOdds } from '../../core/walls/sign-in.ts';
import { ownerOf } from '../frames.ts';
import { shadowOf, unshadowed } from '../tree.ts';
import { isShown, visibleFields } from './fields.ts';

/** A sign-in page's welcome and small print are shorter than this. Text in an `article` counts three times. */
export const ENOUGH_CHARACTERS = 600;
/** A title and a line of small print are shorter than this. */
const FEW_CHARACTERS = 200;
const NOT_CONTENT =
  'nav, footer, dialog, select, button, label, script, style, noscript, svg, ' +
  '[role=navigation], [role=contentinfo], [role=dialog], [role=alertdialog]';

type ReadyState = 'loading' | 'interactive' | 'complete';

/** The collection is kept because Chrome then caches its first item until the document changes. */
let headings: HTMLCollectionOf<HTMLHeadingElement> | undefined;

/** Collects the signs of a wall. On an ordinary page that takes a few look-ups by id, and a walk to its first text. */
export function wallMarks(odds: LoginOdds, { ids, titles }: WantedMarks): PageMarks & { readyState: ReadyState } {
  headings ??= document.getElementsByTagName('h1');
  const title = document.title.slice(0, 200);
  const heading = headings[0]?.textContent.trim().slice(0, 200) ?? '';
  const wallTitle = new RegExp(titles, 'i');
  const source = wallTitle.test(title) || wallTitle.test(heading) ? pageSource() : undefined;
  const { characters } = contentStart();
  const [readable, bare] = [characters >= ENOUGH_CHARACTERS, characters < FEW_CHARACTERS];
  const fields = bare || odds === 'likely' || (odds === 'possible' && !readable) ? visibleFields() : [];
  return {
    title,
    heading,
    ids: shownIds(ids, window),
    source,
    readable,
    bare,
    fields,
    readyState: document.readyState,
  };
}

/**
 * Whether a child frame's element is visible, and whether the captcha in it has filled its response field, which is
 * named `answer`. The nearest such field counts, as a page may have two captchas. With none, `answered` is missing.
 */
export function wallFrame(frameId: string, answer?: string): { visible: boolean; answered?: boolean } {
  const owner = ownerOf(frameId);
  if (!isShown(owner)) return { visible: false };
  let box: ParentNode | undefined = owner;
  while (answer && box) {
    const found = box.querySelectorAll<HTMLInputElement>(`[name="${answer}"], [id^="${answer}"]`);
    if (found.length > 0) return { visible: true, answered: [...found].some(({ value }) => !!value) };
    const parent: ParentNode | undefined = box.parentNode ?? (box as Partial<ShadowRoot>).host;
    box = parent && unshadowed(parent);
  }
  return { visible: true };
}

/**
 * Resolves at the next real click or key press, which distinguishes a navigation that someone asked for from a redirect.
 * Chrome's "user gesture" flag cannot do that, because Playwright sets it whenever it reads the page.
 */
export function nextInput(): Promise<void> {
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  return new Promise((resolve) => {
    for (const type of ['pointerdown', 'keydown'])
      addEventListener(type, ({ isTrusted }) => isTrusted && resolve(listening.abort()), options);
  });
}

function pageSource(): PageMarks['source'] {
  const scripts = Array.from(document.scripts, ({ text }) => text.slice(0, 5000)).join('\n');
  return { scripts, text: document.body?.textContent.slice(0, 5000) ?? '' };
}

/** Same-origin frames are searched too, because some vendors draw their element in a blank frame. */
function shownIds(ids: string[], frame: Window): string[] {
  const found = ids.filter((id) => {
    const element = frame.document.getElementById(id);
    return element && isShown(element, frame);
  });
  for (let index = 0; index < frame.length; index++) {
    const child = frame[index];
    // A cross-origin window has a null prototype.
    if (!child || !Object.getPrototypeOf(child)) continue;
    const inside = shownIds(ids, child);
    if (inside.length > 0 && child.frameElement && isShown(child.frameElement, frame)) found.push(...inside);
  }
  return found;
}

/** The text that the page has to read besides its forms and menus. The walk stops as soon as it has found enough. */
export function contentStart(): { characters: number; text: string } {
  let characters = 0;
  const parts: string[] = [];
  const read = (parent: ParentNode, weight: number): boolean => {
    for (let each = parent.firstChild; each; each = unshadowed(each).nextSibling) {
      const words = each instanceof Text ? each.data.replace(/\s+/g, ' ').trim() : '';
      if (words) parts.push(words);
      characters += weight * words.length;
      if (characters >= ENOUGH_CHARACTERS) return true;
      if (!(each instanceof Element)) continue;
      const element = unshadowed(each);
      if (element.matches(NOT_CONTENT)) continue;
      if (!element.checkVisibility({ visibilityProperty: true }) && getComputedStyle(each).display !== 'contents')
        continue;
      const [root, inner] = [shadowOf(each), element.localName === 'article' ? 3 : weight];
      if ((root && read(root, inner)) || read(element, inner)) return true;
    }
    return false;
  };
  if (document.body) read(document.body, 1);
  return { characters, text: parts.join(' ') };
}
