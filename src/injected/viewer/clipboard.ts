import { MAX_TEXT } from '../../core/viewer/updates.ts';
import { focusedElement } from '../tree.ts';
import { afterPage, type ViewerSubscription } from './subscription.ts';

/** The clipboard is every lane's, so a change counts as this page's only just after a click or a key in it. */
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
  // Only a secure page has it.
  if (navigator.clipboard) viewer.on('clipboardchange', changed, navigator.clipboard);
}

/**
 * Offers a paste to the page, and says whether the page has dealt with it, as a row of code boxes does. The text stays
 * out of Chrome's clipboard, where another lane could read it.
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
