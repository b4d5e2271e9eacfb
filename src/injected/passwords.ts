import { focusedElement, isInputOrTextArea } from './tree.ts';

const passwords = new WeakSet<Element>();
/** The most recent password fields. "Show password" may replace one with a text field that has the same value. */
let latest: (HTMLInputElement | HTMLTextAreaElement)[] = [];

/** Whether a field holds a password. It still does after "show password" has made it an ordinary text field. */
export function isPassword(element: Element): boolean {
  if (!isInputOrTextArea(element)) return false;
  if (passwords.has(element)) return true;
  const { type, autocomplete, value } = element;
  const masked = () => getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  const standsIn = () => isWhole(value) && latest.some((other) => other.value === value && !other.checkVisibility());
  if (type !== 'password' && !/\b(current|new)-password\b/.test(autocomplete) && !(value && (masked() || standsIn())))
    return false;
  markPassword(element);
  return true;
}

/** Treats a field as a password field from now on. That includes any field that is given a stored secret. */
export function markPassword(element: Element): void {
  if (passwords.has(element)) return;
  passwords.add(element);
  if (isInputOrTextArea(element)) latest = [...latest.slice(-9), element];
}

export function passwordValues(): string[] {
  const fields = [...latest, ...document.querySelectorAll('input[type=password]'), focusedElement()];
  return fields
    .flatMap((field) => (field && isPassword(field) && 'value' in field ? [String(field.value)] : []))
    .filter(isWhole);
}

/** A single character is only one box of a one-time code, and would match unrelated text. */
function isWhole(value: string): boolean {
  return value.length > 1;
}

// "Show password" may change a field's type before Pillion has first examined the field.
new MutationObserver((records) => {
  for (const { target, oldValue } of records)
    if (oldValue?.toLowerCase() === 'password') passwords.add(target as Element);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
