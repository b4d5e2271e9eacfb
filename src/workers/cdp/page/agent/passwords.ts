const passwords = new WeakSet<Element>();

/** A field stays a password field when "show password" makes it an ordinary one. */
export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const masked = () => getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  if (
    element.type === 'password' ||
    /\b(current|new)-password\b/.test(element.autocomplete) ||
    (element.value && masked())
  ) {
    passwords.add(element);
  }
  return passwords.has(element);
}

// The switch may come before the first look at the field.
new MutationObserver((records) => {
  for (const { target, oldValue } of records)
    if (oldValue?.toLowerCase() === 'password') passwords.add(target as Element);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
