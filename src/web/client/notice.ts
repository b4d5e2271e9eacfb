import { element, write } from './dom.ts';

const SHOWN_MS = 8000;

let fading: ReturnType<typeof setTimeout> | undefined;

/** Says something in passing, over the foot of the picture. */
export function notify(text: string, action?: { name: string; run(): unknown }): void {
  const button = element('notice-action', HTMLButtonElement);
  write('notice-text', text);
  write('notice-action', action?.name ?? '');
  Object.assign(button, { hidden: !action, onclick: action?.run ?? null });
  clearTimeout(fading);
  if (text) fading = setTimeout(() => notify(''), SHOWN_MS);
}
