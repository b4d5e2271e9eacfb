// Text is escaped only where Markdown would take it for markup, because every backslash costs a token.

const INLINE =
  /\\(?=[!-/:-@[-`{-~]|$)|`|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|~(?=~)|<(?=[a-z/!?])|&(?=#?\w{1,32};)|\](?=[(:])/giu;

export function escapeWords(words: string, inLink: boolean): string {
  const escaped = words.replace(INLINE, '\\$&');
  return inLink ? escaped.replace(/\[|\](?![(:])/g, '\\$&') : escaped;
}

export function escapeLineStarts(text: string): string {
  return text.replace(/^(?=#{1,6}( |$)|[>|]|[-+*]( |$)|[-=]+$)/gm, '\\').replace(/^(\d{1,9})(?=[.)]( |$))/gm, '$1\\');
}

export function escapeAddress(url: string): string {
  return url
    .replace(/[\s<>]/g, encodeURIComponent)
    .replace(/[()\\]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Gives a run of backticks that is longer than any in the code. */
export function ticksAround(code: string, least: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}
