import { NO_PRINTING } from '../../core/viewer/screen.ts';
import { isPassword } from '../passwords.ts';
import { focusedElement } from '../tree.ts';
import type { ViewerSubscription } from './subscription.ts';

const NO_TEXT = /^(button|checkbox|color|date.*|file|image|month|radio|range|reset|submit|time|week)$/;
const MODES: Record<string, string> = { email: 'email', tel: 'tel', url: 'url', number: 'decimal', search: 'search' };

/** Reports what a screencast does not show: the cursor's shape, and which keyboard a phone should open. */
export function reportHints(viewer: ViewerSubscription): void {
  viewer.on('mouseover', (event) => {
    const [target] = event.composedPath();
    if (!(target instanceof Element)) return;
    // The last value of `cursor` is a keyword, after any image URLs.
    const cursor = getComputedStyle(target).cursor.split(' ').at(-1) ?? '';
    viewer.report({ type: 'cursor', cursor: cursor === 'auto' && inputModeOf(target) !== 'none' ? 'text' : cursor });
  });
  const reportFocus = () => {
    const field = focusedElement();
    viewer.report({ type: 'editing', inputMode: inputModeOf(field), secret: !!field && isPassword(field) });
  };
  for (const name of ['focusin', 'click'] as const) viewer.on(name, () => setTimeout(reportFocus));
  // A page may have focused its password field before the viewer came.
  if (document.hasFocus() && inputModeOf(focusedElement()) !== 'none') reportFocus();
  viewer.on('beforeprint', () => viewer.report({ type: 'notice', text: NO_PRINTING }));
  // A phone's keyboard shrinks the viewport, which may push the focused field out of it.
  viewer.on('resize', () => {
    const field = focusedElement();
    if (document.hasFocus() && inputModeOf(field) !== 'none') field?.scrollIntoView({ block: 'nearest' });
  });
}

function inputModeOf(element: Element | null): string {
  if (!(element instanceof HTMLElement) || !element.matches(':read-write')) return 'none';
  const type = element instanceof HTMLInputElement ? element.type : '';
  return NO_TEXT.test(type) ? 'none' : element.inputMode || (MODES[type] ?? 'text');
}
