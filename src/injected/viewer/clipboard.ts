import { MAX_TEXT } from '../../core/viewer/limits.ts';
import { focusedElement } from '../tree.ts';
import { afterPage, type ViewerSubscription } from './subscription.ts';

/** All lanes share the clipboard, so a change is credited to this page only this soon after a click or key in it. */
const OWN_CHANGE_MS = 1500;

export function watchCopies(viewer: ViewerSubscription): void {
  let pressed = -Infinity;
  for (const name of ['pointerup', 'keydown'] as const) viewer.on(name, ({ timeStamp }) => (pressed = timeStamp));
  for (const name of ['copy', 'cut'] as const) {
    viewer.on(name, (event) =>
      afterPage(event, () => {
        const text = event.defaultPrevented ? event.clipboardData?.getData('text/plain') : String(getSelection());
        if (!text) return;
        pressed = -Infinity;
        viewer.report({ type: 'copied', text: text.slice(0, MAX_TEXT + 1) });
      }),
    );
  }
  const changed = ({ timeStamp }: Event) => timeStamp - pressed < OWN_CHANGE_MS && viewer.report({ type: 'copied' });
  // `navigator.clipboard` exists only in a secure context.
  if (navigator.clipboard) viewer.on('clipboardchange', changed, navigator.clipboard);
}

/**
 * Dispatches a paste event, and returns whether the page handled it, as a row of one-time-code boxes does. The text
 * never enters Chrome's clipboard, where another lane could read it.
 */
export function offerPaste(text: string): boolean {
  const target = focusedElement();
  if (!document.hasFocus() || !target || 'contentWindow' in target) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !target.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}
