import { type Fault, fault } from '../fault.ts';

/** What a page says of one of its fields. */
export interface FieldFacts {
  label: string;
  password: boolean;
  /** Its `type`, which is `search` for any search box. */
  type: string;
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
const PASSWORD = /\bpass ?(word|wd|phrase)\b/;
const ONLY_PASSWORD = /^ ?((enter|your|new|current|confirm|the) )*pass ?(word|wd|phrase) ?$/;
const NAMES_ANOTHER = /\b(e ?mail|user ?(name|id)|search)\b/;
/** These name the page or the task. A "password reset code" is still the person's to type. */
const MENTION =
  /\b((forgot(ten)?|lost|reset|recover) (your |my |the |a )?password|password (reset|recovery|help|link))\b(?! (reset )?(code|token|key))/g;
/** What follows such a start says why the field is asked for, as in "Email where we can send a new password". */
const ASKS_FOR_ANOTHER =
  /^ ?((please|enter|your|the) )*(search|find|filter|(e ?mail( address)?|user ?name) (to|for|we|where|so|if|not))\b/;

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

function kindOf(field: FieldFacts): string | undefined {
  const { password, type, autocomplete, oneOfBoxes } = field;
  // Only an address is valid in an email field, whatever its label goes on to say.
  const words = type === 'email' ? [] : field.words.map(spaced);
  const text = words.join(' | ');
  if (password || asksForPassword(words, field)) return 'a password';
  if (/\bcc-/i.test(autocomplete) || CARD.test(text)) return "a card's details";
  if (/\bone-time-code\b/i.test(autocomplete) || oneOfBoxes || (CODE.test(text) && !NO_SECRET.test(text)))
    return 'a one-time code';
  return undefined;
}

/** Whether a field's words ask for a password, and do not merely mention one. */
function asksForPassword(words: string[], { type, autocomplete }: FieldFacts): boolean {
  // Some sites declare a password field as something else, to keep password managers away.
  if (type === 'search' || /\b(email|username)\b/i.test(autocomplete))
    return words.some((each) => ONLY_PASSWORD.test(each));
  const namesAnother = words.some((each) => NAMES_ANOTHER.test(each));
  const rest = words.filter((each) => !ASKS_FOR_ANOTHER.test(each));
  return rest.some((each) => PASSWORD.test(namesAnother ? each.replace(MENTION, '') : each));
}

/** Splits a name into lower-case words, so that `cardNumber`, `card_number` and `Card number` are alike. */
function spaced(text: string): string {
  return text
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)/g, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ');
}
