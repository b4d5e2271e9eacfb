import { focusedElement, isInputOrTextArea } from './tree.ts';

const passwords = new WeakSet<Element>();
/** The latest few, since "show password" may also put an ordinary field in one's place. */
let latest: (HTMLInputElement | HTMLTextAreaElement)[] = [];

/** A field stays a password field when "show password" makes it an ordinary one. */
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

/** Also for any field that is given a stored secret. */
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

/** One character would be one box of a code. */
function isWhole(value: string): boolean {
  return value.length > 1;
}

// The switch may come before the first look at the field.
new MutationObserver((records) => {
  for (const { target, oldValue } of records)
    if (oldValue?.toLowerCase() === 'password') passwords.add(target as Element);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
