import type { Fault } from '../../core/fault.ts';
import { contains, queryAll } from '../tree.ts';
import { obstacleOver } from './aim.ts';
import { labelOf, layerOf } from './label.ts';
import { hitOn } from './points-on.ts';

const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';

/** The fault for an element that lies behind a modal or a full-page overlay, or in an inert part of the page. */
export function modalOver(element: Element): Fault | undefined {
  const hit = hitOn(element);
  if (!hit || contains(element, hit)) return undefined;
  const layer = layerOf(hit, element);
  const { width, height } = layer.getBoundingClientRect();
  const fillsView = getComputedStyle(layer).position === 'fixed' && width * height > 0.9 * innerWidth * innerHeight;
  const modal = layer.matches(':modal, [aria-modal=true]');
  if (!element.closest('[inert]') && (contains(layer, element) || !(fillsView || modal))) return undefined;
  return obstacleOver(element, hit).fault;
}

/** The fault for a disabled control. It names an open dialog, since a page often disables the rest while one is open. */
export function disabledFault(control: Element): Fault {
  const what = `${labelOf(control)} is disabled`;
  const dialog = queryAll(DIALOGS).findLast(
    (each) => each.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && !contains(each, control),
  );
  return dialog
    ? { code: 'DISABLED', what: `${what} while ${labelOf(dialog)} is open`, next: 'close or answer that first' }
    : { code: 'DISABLED', what, next: 'do what the page needs first to enable it' };
}
