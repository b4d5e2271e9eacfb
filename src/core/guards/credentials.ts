import { type Fault, fault } from '../fault.ts';

/** What a page says of one of its fields. */
export interface FieldFacts {
  label: string;
  password: boolean;
  autocomplete: string;
  /** Its name, id, label and placeholder. */
  words: string[];
  /** It is one of a row of boxes that take a character each. */
  oneOfBoxes: boolean;
}

const CODE =
  /\b([th]?otp|2 fa|mfa|pin|passcode|one time (code|pass\w*)|two (factor|step)|(verification|verify|authentication|authenticator|auth|sms|login|sign in|recovery|backup|\d digit) ?code)\b/;
const CARD =
  /\b(cv[cvn]|csc|(card|cc) ?(number|num|no|code|exp\w*)|(credit|debit) ?card|security code|card verification|(?<!dd )mm yy(yy)?)\b/;
/** In India a "PIN code" is a postal code. */
const NO_SECRET = /\bpin ?code\b.*\b(post|zip|area|deliver)|\b(post|zip|area|deliver).*\bpin ?code\b/;

/** The error for entering text in a field, if `--deny credentials` leaves that field to the person. */
export function credentialRefusal(field: FieldFacts): Fault | undefined {
  const kind = kindOf(field);
  if (!kind) return undefined;
  const what = `${field.label} takes ${kind}, which --deny credentials leaves to the person`;
  return fault('REFUSED', what, 'call showBrowser with a reason, and let them fill it in');
}

/** Whether a form field's name suggests a password. "passenger" and "passport" must not match, or approvals hide them. */
export function namesPassword(name: string): boolean {
  return /pass(w(or)?d|phrase|code|\b)|pwd/.test(spaced(name));
}

function kindOf({ password, autocomplete, words, oneOfBoxes }: FieldFacts): string | undefined {
  const text = words.map(spaced).join(' | ');
  if (password || /\bpass ?(word|wd|phrase)\b/.test(text)) return 'a password';
  if (/\bcc-/i.test(autocomplete) || CARD.test(text)) return "a card's details";
  if (/\bone-time-code\b/i.test(autocomplete) || oneOfBoxes || (CODE.test(text) && !NO_SECRET.test(text)))
    return 'a one-time code';
  return undefined;
}

/** Splits a name into lower-case words, so that `cardNumber`, `card_number` and `Card number` are alike. */
function spaced(text: string): string {
  return text
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)/g, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ');
}
