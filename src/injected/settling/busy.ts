import { isElement, queryAll, shadowRootsOf } from '../tree.ts';
import { isVisible } from '../visibility.ts';

const MARKED = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';
const WORDS = /^\W*(loading|redirecting|please wait)\b|^\W*\w+ing\b.{0,30}(…|\.\.\.)$/i;
const FEW_ELEMENTS = 40;

/** Whether a node is a visible spinner, progress bar or text such as "Loading…". */
export function isBusyIndicator(node: Node): boolean {
  const element = isElement(node) ? node : node.parentElement;
  if (!element?.checkVisibility()) return false;
  if (element.matches(MARKED)) return true;
  if (element.childElementCount < FEW_ELEMENTS && element.querySelector(MARKED)?.checkVisibility()) return true;
  return element.childElementCount < 4 && WORDS.test(node.textContent?.trim() ?? '');
}

/** Whether a new document is only an app's empty shell, or an interim page on the way to another. */
export function looksUnfinished(): boolean {
  const { body } = document;
  if (!body || document.querySelector(MARKED)?.checkVisibility()) return true;
  const elements = body.getElementsByTagName('*');
  if (elements.length > FEW_ELEMENTS) return false;
  const bare = body.innerText.length < 100 && !body.querySelector('a, button, input, select, textarea, iframe');
  return bare || [body, ...elements].some(isBusyIndicator);
}

/** Whether the document shows nothing to read or use, but at most a logo or a text such as "Loading…". */
export function isBlank(): boolean {
  const text = document.body?.innerText.trim() ?? '';
  if (text && !(text.length < 100 && WORDS.test(text))) return false;
  const roots = shadowRootsOf(document.querySelectorAll('*'));
  const hasText = roots.some((root) =>
    [...root.children].some((each) => (each as HTMLElement).innerText?.trim() && each.checkVisibility()),
  );
  return !hasText && !queryAll('button, input, select, textarea, iframe, canvas, video, embed').some(isVisible);
}
