import { clip } from '../../../../core/text.ts';
import { isSecretKey } from './secret-keys.ts';

// Nothing here parses strictly, so a body that is cut short or has the wrong content type is still redacted.

export const REDACTED = '[redacted]';
const MAX_JSON_STRING = 1000;
/** How deeply URLs and JSON may be nested in each other. */
const MAX_DEPTH = 5;

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*`;
const JSON_TOKEN = new RegExp(String.raw`${STRING}("\s*:|"|\\?$)|[{}[\]]|-?\d[\d.eE+-]*`, 'gs');
const LOOKS_LIKE_JSON = /^\s*(\{\s*"|\[\s*["{[])/;
const NAME = String.raw`(?<![\w%.$[\]-])[\w%.$[\]-]{1,200}`;
/** A name, and the start of its value. */
const PAIR = new RegExp(String.raw`(${NAME})(\\?["']?[ \t]{0,8}(?::(?!//)|=(?![=>]))[ \t]{0,8})`, 'g');
const QUOTED = new RegExp(String.raw`\\"[^"]*"?|${STRING}"?|'[^']*'?`, 'y');
const PARAMETER = /[^&\s"<>#;]*/y;
const WORD = /\{[^}]*\}?|\[[^\]]*\]?|[^\s,}"<]*/y;
const LINE = /[^\r\n"]*/y;

/** Takes credentials out of an address, a body or a message, and elides data URLs. */
export function redact(text: string, depth = 0): string {
  if (depth > MAX_DEPTH) return REDACTED;
  return LOOKS_LIKE_JSON.test(text) ? inJson(text, depth) : inPairs(inMarkup(byPattern(text)), depth);
}

/** Redacts only the password fields that a GET form puts in a URL, so that the URL stays usable. */
export function withoutPasswords(url: string): string {
  return url.replace(
    /([?&][\w%.[\]-]{0,60}?(?:passw(?:or)?d|passphrase|pwd|(?<![a-z](?<!%5B))pass)(?:\d|%5D|\])?=)[^&#]+/gi,
    `$1${REDACTED}`,
  );
}

/** A header keeps what helps to debug: the cookies' names and attributes, and the scheme of an authorisation. */
export function redactHeader(name: string, value: string): string {
  const withoutValue = (cookie: string) => `${/^[^=]*=/.exec(cookie)?.[0] ?? ''}${REDACTED}`;
  if (/^cookie$/i.test(name)) return value.replace(/[^;]+/g, withoutValue);
  if (/^set-cookie$/i.test(name)) return value.replace(/^[^;\n]+/gm, withoutValue);
  if (!isSecretKey(name)) return redact(value);
  return `${/^(Basic|Bearer|Digest|Negotiate|Token) /i.exec(value)?.[0] ?? ''}${REDACTED}`;
}

function byPattern(text: string): string {
  return text
    .replace(/^(data:[^,]{0,100},)(?!… \(\d+ more\)$)(.+)/s, elide)
    .replace(/\b(data:[\w.+-]{1,40}\/[\w.+;=-]{1,100},)([^\s"')…]+)/g, elide)
    .replace(/(?<=:\/\/)[^\s/?#"]{1,500}@/g, `${REDACTED}@`)
    .replace(/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*/g, REDACTED)
    .replace(/\b(Bearer|Basic) (?![A-Z]?[a-z]{1,15}\.?(?![\w.~+/=-]))[\w.~+/=-]{8,}/g, `$1 ${REDACTED}`);
}

function elide(_: string, start: string, data: string): string {
  const [, kept = data, more = 0] = /^(.*)… \((\d+) more\)$/s.exec(data) ?? [];
  return `${start}… (${kept.length + Number(more)} more)`;
}

/** Redacts multipart forms, XML elements, and HTML's `input` and `meta`. */
function inMarkup(text: string): string {
  const ifSecret = (whole: string, start: string, name: string) => (isSecretKey(name) ? start + REDACTED : whole);
  return text
    .replace(/(form-data; name="([^"]{0,200})"(?:.{0,500}\r\n){1,4}?\r\n)[\s\S]*?(?=\r\n--|$)/g, ifSecret)
    .replace(/(<([\w:.-]{1,80})>)[^<]+(?=<\/)/g, ifSecret)
    .replace(/<(?:input|meta)\s[^<>]*/gi, (tag) => {
      const names = [...tag.matchAll(/\s(?:name|id|type)=["']?([^\s"']+)/gi)];
      if (!names.some(([, name = '']) => isSecretKey(name))) return tag;
      return tag.replace(/(\s(?:value|content)=)("[^"]*"?|'[^']*'?|\S+)/gi, `$1"${REDACTED}"`);
    });
}

/** Redacts `name=value`, as in a query, and `name: value`, as in a message. */
function inPairs(text: string, depth: number): string {
  let [done, from] = ['', 0];
  for (const { 0: whole, 1: name = '', 2: sign = '', index } of text.matchAll(PAIR)) {
    // `[secret:NAME]` stands for a value that is already masked.
    if (index < from || whole.endsWith('[secret:')) continue;
    const start = index + whole.length;
    const inQuery = sign === '=';
    const secret = isSecretKey(percentDecode(name), inQuery);
    if (!secret && !inQuery) continue;
    const quoted = matchAt(QUOTED, text, start);
    const value = quoted || matchAt(inQuery ? PARAMETER : /cookie|authori/i.test(name) ? LINE : WORD, text, start);
    if (!value || (quoted && !secret)) continue;
    const mark = /^\\?["']/.exec(quoted)?.[0] ?? '';
    done += text.slice(from, start) + (secret ? mark + REDACTED + mark : inParameter(value, depth));
    from = start + value.length;
  }
  return done + text.slice(from);
}

/** An ordinary parameter may hold an address or JSON of its own. */
function inParameter(value: string, depth: number): string {
  if (!/%[\da-f]{2}|[=:]./i.test(value)) return value;
  const decoded = percentDecode(value);
  const clean = redact(decoded, depth + 1);
  if (clean === decoded) return value;
  return decoded === value ? clean : encodeURIComponent(clean.toWellFormed());
}

/** Redacts every value under a secret key, and leaves the rest as it was written. */
function inJson(text: string, depth: number): string {
  let [level, secretLevel] = [0, Number.POSITIVE_INFINITY];
  /** The last key, and whether the last `name` was a secret key, as in `{"name": "token", "value": …}`. */
  let [key, named] = ['', false];
  return text.replace(JSON_TOKEN, (token, end: string | undefined) => {
    if (end?.endsWith(':')) {
      key = stringIn(token.slice(0, -end.length));
      if (level <= secretLevel)
        secretLevel = isSecretKey(key) || (named && key === 'value') ? level : Number.POSITIVE_INFINITY;
      return token;
    }
    if ('{[]}'.includes(token)) {
      level += '{['.includes(token) ? 1 : -1;
      named = false;
      if (level < secretLevel) secretLevel = Number.POSITIVE_INFINITY;
      return token;
    }
    if (level >= secretLevel) return `"${REDACTED}"`;
    if (end === undefined) return token;
    const value = stringIn(token.slice(0, token.length - end.length));
    if (/^(name|key)$/i.test(key)) named = isSecretKey(value);
    const clean = clip(redact(value, depth + 1), MAX_JSON_STRING);
    return clean === value ? token : JSON.stringify(clean);
  });
}

/** Decodes a JSON string that lacks its closing quote. */
function stringIn(open: string): string {
  if (!open.includes('\\')) return open.slice(1);
  try {
    return JSON.parse(`${open}"`);
  } catch {
    return open.slice(1);
  }
}

/** Unlike `decodeURIComponent`, it takes any text. */
function percentDecode(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function matchAt(sticky: RegExp, text: string, index: number): string {
  sticky.lastIndex = index;
  return sticky.exec(text)?.[0] ?? '';
}
