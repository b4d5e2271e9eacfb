import { MAX_TEXT } from '../../core/viewer/updates.ts';
import { notify } from './notice.ts';

/** One copy can be told of twice, and the echo must not replace what the person has copied since. */
const ECHO_MS = 5000;

let last = { text: '', time: 0 };

/** Puts what was copied in the page on the person's own clipboard. */
export async function passCopy(text: string): Promise<void> {
  const isEcho = text === last.text && performance.now() - last.time < ECHO_MS;
  if (isEcho) return;
  last = { text, time: performance.now() };
  if (text.length > MAX_TEXT)
    return notify(`That is more than ${MAX_TEXT.toLocaleString('en')} characters. Copy less.`);
  const write = async () => {
    await navigator.clipboard.writeText(text);
    notify('Copied to your clipboard.');
  };
  const refused = () => notify('Your browser does not let this page write to the clipboard.');
  // Some browsers allow it only in the very click, and none should without one.
  const offer = () => notify('The page has copied some text.', { name: 'Copy it', run: () => write().catch(refused) });
  if (navigator.userActivation?.isActive && document.hasFocus()) await write().catch(offer);
  else offer();
}
