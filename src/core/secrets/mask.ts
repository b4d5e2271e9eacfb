import type { Secret } from './secret.ts';

/** Replaces each secret value in a text with its label. */
export type Mask = (text: string) => string;

export interface MaskedValue {
  value: string;
  label: string;
}

/** A shorter value is masked only as a whole word, because it would also match inside refs and URLs. */
const MIN_DISTINCT_LENGTH = 8;
/** Where text was truncated inside a value, the remaining part is masked if it is at least this long. */
const MIN_PART_LENGTH = 4;
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
/** An address in another address's query is encoded once more, so `%` becomes `%25`, and then `%2525`. */
const PERCENT = '%(?:25){0,3}';
const BACKSLASH = String.raw`(?:\\|${PERCENT}5c)`;
/** A form sends a space as `+`, which the next encoding turns into `%2B`. */
const SPACE = String.raw`(?:[\s+]|${PERCENT}(?:20|2b|0[9ad])|${BACKSLASH}{1,4}[nrt]|&nbsp;){1,64}`;
const WORD_START = String.raw`(?<=^|[^a-z\d]|\\[nrt]|${PERCENT}[\da-f]{2})`;

export function hiddenOf(secrets: Secret[]): MaskedValue[] {
  return secrets.map(({ name, value }) => ({ value, label: `[secret:${name}]` }));
}

/** The mask finds each value as it is, in any mix of percent, JSON, Markdown and HTML escapes, in base64 and in hex. */
export function maskOf(hidden: MaskedValue[]): Mask {
  if (hidden.length === 0) return (text) => text;
  // The longest value is tried first, since it may contain a shorter one.
  const sorted = hidden.toSorted((a, b) => b.value.length - a.value.length);
  const labels = sorted.map(({ label }) => escapeRegExp(label)).join('|');
  const pattern = new RegExp([...sorted.map(({ value }) => `(${formsOf(value).join('|')})`), labels].join('|'), 'gi');
  return (text) => {
    const masked = text.replace(pattern, (whole, ...groups) => {
      return sorted.find((_, index) => groups[index] !== undefined)?.label ?? whole;
    });
    return masked.includes('…') ? sorted.reduce(maskAtCuts, masked) : masked;
  };
}

/** Masks JSON text. The result is valid JSON even if a secret is one of its numbers. */
export function maskJson(json: string, mask: Mask): string {
  if (mask(json) === json) return json;
  return json.replace(/"([^"\\]*(?:\\.[^"\\]*)*)"|[\d.eE+-]+/g, (token, inner) => {
    const value = inner === undefined ? token : JSON.parse(token);
    const masked = mask(value);
    return masked === value ? token : JSON.stringify(masked);
  });
}

function formsOf(value: string): string[] {
  const core = value.trim() || value;
  const spelled = (core.match(/\s+|\\+|./gsu) ?? []).map(spellingsOf).join('');
  const bytes = Buffer.from(value);
  // A page's `btoa` encodes Latin-1, not UTF-8.
  const encodings = bytes.length === value.length ? [bytes] : [bytes, Buffer.from(value, 'latin1')];
  const whole = [spelled, bytes.toString('hex'), ...encodings.map((each) => anyBase64(each.toString('base64')))];
  return [
    ...whole.map((form) => (core.length < MIN_DISTINCT_LENGTH ? `${WORD_START}${form}(?![a-z\\d])` : form)),
    ...encodings.flatMap(insideBase64),
  ];
}

/** A pattern for every escaped form of one character, or of a run of spaces or backslashes. */
function spellingsOf(part: string): string {
  if (/^\s/.test(part)) return SPACE;
  if (part.startsWith('\\')) return `(?:${BACKSLASH}|&#92;){${part.length},${part.length * 8}}`;
  if (/^[a-z\d]$/i.test(part)) return part;
  const point = part.codePointAt(0) ?? 0;
  const units = part.split('').map((unit) => `${BACKSLASH}{1,4}u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  // A page in windows-1252 sends a letter such as é as one byte.
  const bytes = [Buffer.from(part).toString('hex'), ...(point > 127 && point < 256 ? [point.toString(16)] : [])];
  const plain = [escapeRegExp(part), ...bytes.map((hex) => hex.replace(/../g, `${PERCENT}$&`))];
  const entities = [`#0*${point}`, `#x0*${point.toString(16)}`, ENTITIES[part] ?? []].flat();
  return `(?:${BACKSLASH}{0,7}(?:&(?:${entities.join('|')});|${plain.join('|')})|${units.join('')})`;
}

/** What a value looks like inside longer base64, such as Basic authorisation, depends on how many bytes precede it. */
function insideBase64(bytes: Buffer): string[] {
  const forms = [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString('base64')
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  );
  // A shorter form would match by chance.
  return forms.filter(({ length }) => length >= MIN_DISTINCT_LENGTH - 1).map(anyBase64);
}

/** A pattern for this base64 in the standard or the URL-safe alphabet, with or without padding. */
function anyBase64(base64: string): string {
  return base64
    .replace(/=+$/, '')
    .replace(/[+/]/g, (sign) => (sign === '+' ? `(?:[+-]|${PERCENT}2b)` : String.raw`(?:\\?/|_|${PERCENT}2f)`));
}

/** Masks the part of a value that is left beside an ellipsis, where Pillion or Chrome truncated the text. */
function maskAtCuts(text: string, { value, label }: MaskedValue): string {
  const once = [encodeURIComponent(value.toWellFormed()), new URLSearchParams({ '': value }).toString().slice(1)];
  const forms = [...new Set([value, JSON.stringify(value).slice(1, -1), ...once, ...once.map(encodeURIComponent)])];
  const most = Math.max(...forms.map(({ length }) => length));
  const longest = (piece: string, fits: (form: string, length: number) => boolean) => {
    for (let length = Math.min(piece.length, most); length >= MIN_PART_LENGTH; length--)
      if (forms.some((form) => length < form.length && fits(form, length))) return length;
    return 0;
  };
  const pieces = text.split('…').map((piece, index, { length: total }) => {
    const after = index > 0 ? longest(piece, (form, length) => piece.startsWith(form.slice(-length))) : 0;
    const rest = after ? label + piece.slice(after) : piece;
    const before = index < total - 1 ? longest(rest, (form, length) => rest.endsWith(form.slice(0, length))) : 0;
    return before ? rest.slice(0, -before) + label : rest;
  });
  return pieces.join('…');
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
