import type { SessionMarks } from '../../core/walls/measurement.ts';
import { queryAll, unshadowed } from '../tree.ts';
import { isShown } from './fields.ts';
import { contentStart, ENOUGH_CHARACTERS } from './marks.ts';

const CONTROLS = 'a, button, input[type=submit], input[type=button], [role=button], [role=menuitem]';
const SIGN_OUT_CAPTION = /^(sign|log)[ -]?(out|off)$/i;
const SIGN_OUT_ADDRESS = /(^|[/=])(sign|log)[_-]?(out|off)(\.\w+)?($|[/?&#])/i;
const SIGN_IN_CAPTION = /^(sign|log)[ -]?(in|on)$/i;

/** Looks for the signs that a sign-in is complete, or is not. It never reads a field. */
export function sessionMarks(): SessionMarks {
  const controls = queryAll(CONTROLS);
  const captioned = (pattern: RegExp) => controls.filter((control) => pattern.test(captionOf(control)));
  const hasAddress = () => controls.some((control) => SIGN_OUT_ADDRESS.test(addressOf(control)));
  const { characters, text } = contentStart();
  return {
    shortText: characters < ENOUGH_CHARACTERS ? text : '',
    signOut: captioned(SIGN_OUT_CAPTION).length > 0 ? 'caption' : hasAddress() ? 'address' : undefined,
    offersSignIn: captioned(SIGN_IN_CAPTION).some((control) => isShown(control)),
  };
}

function captionOf(control: Element): string {
  const text = control instanceof HTMLInputElement ? control.value : control.textContent.trim();
  return text || control.ariaLabel || control.getAttribute('title') || '';
}

function addressOf(control: Element): string {
  const form = control instanceof HTMLButtonElement || control instanceof HTMLInputElement ? control.form : null;
  return (form ? unshadowed(form).getAttribute('action') : control.getAttribute('href')) ?? '';
}
