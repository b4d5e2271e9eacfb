import { isUtf8 } from 'node:buffer';
import { count } from '../../../../core/text.ts';

// `Response.formData` and `URLSearchParams` read only UTF-8, so forms are split here and decoded by the caller's rule.

type Decode = (bytes: Buffer) => string;

/** One value of a request. */
export interface Entry {
  name: string;
  /** The last part of a name that is a path into JSON. */
  key?: string;
  value: string;
  /** `value` describes something that is not text. */
  described?: boolean;
  file?: boolean;
  secret?: boolean;
}

const MAX_DEPTH = 20;
/** Taking a larger body apart would hold up every lane, and a card could not show it whole anyway. */
const MAX_PARSED_BYTES = 2_000_000;
const STRING_OR_SPACE = /"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g;
const LOOKS_LIKE_FORM = /^[\w%.[\]-]+=[^\s"<>{}]*$/;

export function entriesOfQuery(query: string, decode: Decode): Entry[] {
  const unescaped = (text: string) => {
    const bytes = text
      .replaceAll('+', ' ')
      .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    return decode(Buffer.from(bytes, 'latin1'));
  };
  return query
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [name = '', ...value] = pair.split('=');
      return { name: unescaped(name), value: unescaped(value.join('=')) };
    });
}

/** A body that cannot be taken apart without loss is given whole. */
export function entriesOfBody(body: Buffer, type: string, decode: Decode): Entry[] {
  if (body.length === 0) return [];
  const boundary = /^multipart\/form-data.*boundary="?([^";]+)/i.exec(type)?.[1];
  const parts = boundary && entriesOfParts(body, boundary, decode);
  if (parts) return parts;
  if (body.length <= MAX_PARSED_BYTES) {
    const bytes = body.toString('latin1');
    const json = isUtf8(body) && entriesOfJson(body.toString());
    if (json) return json;
    if (/x-www-form-urlencoded/i.test(type) || LOOKS_LIKE_FORM.test(bytes)) return entriesOfQuery(bytes, decode);
  }
  if (!body.includes(0) && (isUtf8(body) || /^text\//i.test(type))) return [{ name: 'body', value: decode(body) }];
  return [{ name: 'body', value: `${count(body.length, 'byte')} that are not text`, described: true }];
}

function entriesOfParts(body: Buffer, boundary: string, decode: Decode): Entry[] | undefined {
  const [before, ...parts] = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`);
  if (before || parts.pop()?.trim() !== '--' || parts.some((part) => !part.includes('\r\n\r\n'))) return undefined;
  const text = (bytes = '') => decode(Buffer.from(bytes, 'latin1'));
  return parts.map((part) => {
    const end = part.indexOf('\r\n\r\n');
    const [head, content] = [part.slice(0, end), part.slice(end + 4)];
    const name = text(/; name="([^"]*)"/.exec(head)?.[1]);
    const fileName = /; filename="([^"]*)"/.exec(head)?.[1];
    if (fileName === undefined || fileName + content === '') return { name, value: text(content) };
    // Chrome leaves out the content of a file that it reads from the disk.
    const size = content ? `, ${count(content.length, 'byte')}` : '';
    return { name, value: `the file “${text(fileName)}”${size}`, described: true, file: true };
  });
}

/** Parsing rounds a long number and drops a repeated key, so JSON is taken apart only if it can be put together again. */
function entriesOfJson(text: string): Entry[] | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    const parsed = JSON.parse(text);
    const compact = text.replace(STRING_OR_SPACE, (each) => each.trim() && JSON.stringify(JSON.parse(each)));
    return JSON.stringify(parsed) === compact ? flatten(parsed, '', '', 0) : [{ name: 'body', value: text }];
  } catch {
    // It only began like JSON.
    return undefined;
  }
}

function flatten(value: unknown, name: string, key: string, depth: number): Entry[] {
  const members = typeof value === 'object' && value && depth < MAX_DEPTH ? Object.entries(value) : [];
  if (members.length === 0)
    return [{ name: name || 'body', key, value: typeof value === 'string' ? value : JSON.stringify(value) }];
  return members.flatMap(([inner, member]) =>
    Array.isArray(value)
      ? flatten(member, `${name}[${inner}]`, key, depth + 1)
      : flatten(member, name ? `${name}.${inner}` : inner, inner, depth + 1),
  );
}
