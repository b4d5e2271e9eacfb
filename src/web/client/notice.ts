import { MAX_TEXT } from '../../core/viewer/limits.ts';
import { element, write } from './dom.ts';

const SHOWN_MS = 8000;
/** A copy can be reported twice within this time. The repeat must not replace what the person has copied since. */
const ECHO_MS = 5000;

let fading: ReturnType<typeof setTimeout> | undefined;
let last = { text: '', time: 0 };

interface Options {
  action?: { name: string; run(): unknown };
  /** The message stays until the next replaces it. */
  lasting?: boolean;
}

/** Shows a message for a few seconds at the bottom of the picture. */
export function notify(text: string, { action, lasting }: Options = {}): void {
  const button = element('notice-action', HTMLButtonElement);
  write('notice-text', text);
  write('notice-action', action?.name ?? '');
  Object.assign(button, { hidden: !action, onclick: action?.run ?? null });
  clearTimeout(fading);
  if (text && !lasting) fading = setTimeout(() => notify(''), SHOWN_MS);
}

/** Puts what was copied in the page on the person's own clipboard. */
export async function copyToClipboard(text: string): Promise<void> {
  const isEcho = text === last.text && performance.now() - last.time < ECHO_MS;
  if (isEcho) return;
  last = { text, time: performance.now() };
  if (text.length > MAX_TEXT)
    return notify(`That is more than ${MAX_TEXT.toLocaleString('en')} characters. Copy less.`);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    notify('Copied to your clipboard.');
  };
  const refused = () => notify('Your browser does not let this page write to the clipboard.');
  // Some browsers allow a write only during a click, and a page should not get one without the person's action.
  const offer = () =>
    notify('The page has copied some text.', { action: { name: 'Copy it', run: () => copy().catch(refused) } });
  if (navigator.userActivation?.isActive && document.hasFocus()) await copy().catch(offer);
  else offer();
}
