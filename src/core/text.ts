/** Shortens text to at most `limit` characters and says how many were cut. It never splits a surrogate pair. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text.toWellFormed();
  const kept = text.slice(0, Math.max(0, limit - `… (${text.length} more)`.length)).replace(/[\ud800-\udbff]$/, '');
  return `${kept.toWellFormed()}… (${text.length - kept.length} more)`;
}

/** Quotes untrusted text as a JSON string, with line breaks and terminal control characters escaped. */
export function quote(text: string, limit = 200): string {
  return JSON.stringify(clip(text, limit)).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped);
}

/** Like `quote`, but also escapes invisible characters, so that no text can be hidden from the reader. */
export function quoteVisibly(text: string, limit = 200): string {
  return quote(text, limit).replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}\p{Co}\u2800]/gu, (character) =>
    character.replace(/./gs, escaped),
  );
}

function escaped(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
