import { MARKER_KEY } from '../../core/viewer/limits.ts';
import { focusedElement } from '../tree.ts';
import { afterPage, type ViewerSubscription } from './subscription.ts';

let contextMenuOpen = false;

/** Reports what tells the worker whether the person's keys are for this document, and when their input has arrived. */
export function watchFocus(viewer: ViewerSubscription): void {
  for (const name of ['focus', 'blur'] as const)
    viewer.on(name, ({ target }) => target === window && viewer.report({ type: 'focus' }));
  viewer.on('pointerdown', () => viewer.report({ type: 'press' }));
  // No event says that Chrome's menu has closed, but the page gets no input while it is open.
  for (const name of ['pointerdown', 'keydown'] as const) viewer.on(name, () => (contextMenuOpen = false));
  viewer.on('contextmenu', (event) => afterPage(event, () => (contextMenuOpen = !event.defaultPrevented)));
  for (const name of ['keydown', 'keyup'] as const) {
    viewer.on(name, (event) => {
      if (event.key !== MARKER_KEY) return;
      event.stopImmediatePropagation();
      if (name === 'keydown') viewer.report({ type: 'marker' });
    });
  }
}

/** Whether this document's tab is in front on the display, and whether the keys go to it. */
export function pagePresence(): 'focused' | 'visible' | 'hidden' {
  return document.hidden ? 'hidden' : document.hasFocus() ? 'focused' : 'visible';
}

/** Whether Chrome shows a menu, an option list or a picker for this document. The document keeps the focus meanwhile. */
export function hasOpenMenu(): boolean {
  // Within `:is`, a Chrome that does not know `:open` ignores it.
  return contextMenuOpen || !!focusedElement()?.matches(':is(select:open, input:open)');
}
