import { MAX_TEXT } from '../../core/viewer/updates.ts';
import { afterPage, focused, hear, report } from './report.ts';

/** The clipboard is every lane's, so a change counts as this page's only just after a click or a key in it. */
const OWN_CHANGE_MS = 1500;

export function watchCopies(): void {
  let pressed = -Infinity;
  for (const name of ['pointerup', 'keydown'] as const) hear(name, ({ timeStamp }) => (pressed = timeStamp));
  for (const name of ['copy', 'cut'] as const) {
    hear(name, (event) =>
      afterPage(event, () => {
        const text = event.defaultPrevented ? event.clipboardData?.getData('text/plain') : String(getSelection());
        if (!text) return;
        pressed = -Infinity;
        report({ type: 'copied', text: text.slice(0, MAX_TEXT + 1) });
      }),
    );
  }
  const changed = ({ timeStamp }: Event) => timeStamp - pressed < OWN_CHANGE_MS && report({ type: 'copied' });
  // Only a secure page has it.
  if (navigator.clipboard) hear('clipboardchange', changed, navigator.clipboard);
}

/**
 * Offers a paste to the page, and says whether the page has dealt with it, as a row of code boxes does. The text stays
 * out of Chrome's clipboard, where another lane could read it.
 */
export function takesPaste(text: string): boolean {
  const target = focused();
  if (!document.hasFocus() || !target || 'contentWindow' in target) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !target.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}
