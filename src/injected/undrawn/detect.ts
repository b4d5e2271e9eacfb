import type { Undrawn } from '../../core/page/line.ts';
import { shows } from '../area.ts';
import { isTransparent, type Visibility } from '../visibility.ts';
import { MARGIN_PX, surveyPane, virtualListsIn } from './survey.ts';

/** A pane that is lower than this holds too few rows to be a list. */
const MIN_PANE_PX = 60;
/** A lower box that cuts its text off is a teaser, and a person sees no more of it either. */
const MIN_CLIPPED_PX = 150;
const CONTROLS = 'a, button, [role=button], [role=link], [role=menu], [role=tooltip], script, style';

/** Elements that were scrolled onto the screen and stayed invisible. */
export const staysHidden = new WeakSet<Element>();

/** The virtual lists that the walks have found, each with the pane that scrolls it. */
const paneOfList = new WeakMap<Element, { pane: Element; pass: Visibility['pass'] }>();

/** The pane that scrolls an element, if this pass has found the element to be a virtual list. */
export function paneOf({ element, pass }: Visibility): Element | undefined {
  const known = paneOfList.get(element);
  return known?.pass === pass ? known.pane : undefined;
}

/** Says how an element holds content that only scrolling would show. Call it for a parent before its children. */
export function undrawnIn(visibility: Visibility): Undrawn | undefined {
  const { parent, visible, flow, box } = visibility;
  if (!parent) return void surveyWindow(visibility);
  if (!visible)
    return !isTransparent(parent) && isTransparent(visibility) && mayFadeIn(visibility) ? 'transparent' : undefined;
  const height = box.bottom - box.top;
  if (height < MIN_PANE_PX) return undefined;
  if (flow !== parent.flow && visibility.style.overflow !== 'visible') return undrawnInPane(visibility);
  // The window has no line in a report, so a list that it scrolls carries the state itself.
  return paneOf(visibility) === document.documentElement ? 'partial' : undefined;
}

function surveyWindow({ element: pane, pass, flow: { reach, view } }: Visibility): void {
  if (reach.bottom - reach.top <= view.bottom + MARGIN_PX) return;
  for (const list of virtualListsIn(surveyPane(pane, 'y'))) paneOfList.set(list, { pane, pass });
}

function undrawnInPane({ element: pane, pass, scrolls }: Visibility): Undrawn | undefined {
  const { scrollHeight, clientHeight, scrollWidth, clientWidth } = pane;
  const survey = scrollHeight > clientHeight + MARGIN_PX ? surveyPane(pane, 'y') : undefined;
  const lists = survey ? virtualListsIn(survey) : [];
  for (const list of lists) paneOfList.set(list, { pane, pass });
  const wide = scrolls && scrollWidth > clientWidth + MARGIN_PX;
  if (wide && virtualListsIn(surveyPane(pane, 'x')).length > 0) return 'partialColumns';
  if (lists.length > 0) return 'partial';
  const cut = survey && !scrolls && clientHeight >= MIN_CLIPPED_PX && survey.textEnd > survey.window.end + MARGIN_PX;
  return cut ? 'clipped' : undefined;
}

/** Whether an invisible element takes up room where scrolling has yet to go, and has more in it than controls. */
function mayFadeIn({ element, style, box, drawn, flow, inView }: Visibility): boolean {
  if (!drawn || !shows(box, flow.reach, 8) || staysHidden.has(element)) return false;
  if (style.position === 'absolute' || style.position === 'fixed' || element instanceof SVGElement) return false;
  if (style.opacity === '1' && style.visibility === 'visible' && style.clipPath === 'none') return false;
  // A page often waits until a section is well inside the screen.
  const { view, reach } = flow;
  const wellInside = shows(box, { ...view, bottom: view.bottom - (view.bottom - view.top) / 4 });
  if (wellInside || (inView && reach.bottom <= view.bottom + 1)) return false;
  // Controls that are invisible until their row is hovered would otherwise mark every row.
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { nodeValue, parentElement } = texts.currentNode;
    const control = parentElement?.closest(CONTROLS);
    const isCard = control && control.getBoundingClientRect().height >= MIN_PANE_PX && control.matches('a');
    if (/[\p{L}\p{N}]/u.test(nodeValue ?? '') && (!control || isCard)) return true;
  }
  return false;
}
