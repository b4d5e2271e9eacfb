/** Shortens text to at most `limit` characters and says how much went, never splitting a character. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text.toWellFormed();
  const kept = text.slice(0, Math.max(0, limit - `… (${text.length} more)`.length)).replace(/[\ud800-\udbff]$/, '');
  return `${kept.toWellFormed()}… (${text.length - kept.length} more)`;
}

/** Someone else's words as a JSON string, in which nothing can start a line or steer a terminal. */
export function quote(text: string, limit = 200): string {
  return JSON.stringify(clip(text, limit)).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped);
}

/** The same, with every character that is not drawn spelled out, so that no words can hide among the others. */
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
