import type { Protocol } from 'devtools-protocol';
import type { Level } from '../../../../core/page/log-filters.ts';
import type { Mask } from '../../../../core/secrets/mask.ts';
import type { TabId } from '../../../../core/tabs.ts';
import { clip, count, quoteVisibly } from '../../../../core/text.ts';
import { LOG_ROOM, latestLines } from '../logs/bounded-log.ts';
import { REDACTED, redact } from '../redaction/redact.ts';
import { isSecretKey } from '../redaction/secret-keys.ts';

/** Lines and columns count from 1. */
export interface SourcePosition {
  url?: string;
  line?: number;
  column?: number;
}

/** A message or an uncaught error, not yet redacted. */
export interface Message extends SourcePosition {
  id: number;
  tab: TabId;
  level: Level;
  text: string;
  from?: 'frame' | 'worker' | 'browser';
}

export function levelOf(type: string): Level {
  if (type === 'error' || type === 'assert') return 'error';
  if (type === 'warning') return type;
  return type === 'debug' || type === 'verbose' ? 'debug' : 'info';
}

/** Formats the arguments of a `console` call, with objects printed one level deep. */
export function textOf([first, ...rest]: Protocol.Runtime.RemoteObject[]): string {
  if (!first) return '';
  const fill = (code: string) => {
    if (code === '%%') return '%';
    const next = rest.shift();
    return !next ? code : code === '%c' ? '' : stringify(next);
  };
  const start =
    first.type === 'string' && rest.length > 0 ? stringify(first).replace(/%[sdifoOc%]/g, fill) : stringify(first);
  // Finds a call such as console.log('token', token).
  const labelled =
    rest.length === 1 &&
    rest[0]?.type === 'string' &&
    /^[\w -]{1,30}$/.test(start) &&
    isSecretKey(start.split(' ').at(-1) ?? '');
  return [start, ...(labelled ? [REDACTED] : rest.map(stringify))].join(' ');
}

export function stringify({ value, description, type, subtype, preview }: Protocol.Runtime.RemoteObject): string {
  if (!preview || /^(error|node|date|regexp)$/.test(subtype ?? ''))
    return description ?? (value === undefined ? type : String(value));
  const show = (part: { type: string; value?: string; description?: string }) => {
    const text = part.value ?? part.description ?? part.type;
    return part.type === 'string' ? `'${text.replaceAll("'", '’')}'` : text;
  };
  const isList = subtype === 'array' || subtype === 'typedarray';
  const parts =
    preview.entries?.map(({ key, value }) => `${key ? `${show(key)}: ` : ''}${show(value)}`) ??
    preview.properties.map((property) => `${isList ? '' : `${property.name}: `}${show(property)}`);
  const inside = [...parts, ...(preview.overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inside}]` : `${description === 'Object' ? '' : `${description} `}{${inside}}`;
}

/** Gives a line for each message. Consecutive repeats are counted instead. */
export function consoleLines(messages: Message[], currentTab: TabId, mask: Mask): string[] {
  const runs: { line: string; times: number }[] = [];
  for (const message of messages) {
    const [line, last] = [lineOf(message, currentTab, mask), runs.at(-1)];
    if (last?.line === line) last.times++;
    else runs.push({ line, times: 1 });
  }
  const lines = runs.map(({ line, times }) => (times > 1 ? `${line} times=${times}` : line));
  return [`console ${count(messages.length, 'message')}`, ...latestLines(lines, LOG_ROOM, 'narrow with level')];
}

function lineOf({ level, text, url, line, column, from, tab }: Message, currentTab: TabId, mask: Mask): string {
  const clean = (words: string) => redact(mask(words));
  const place = url && [clip(clean(url), 300), line, column].filter(Boolean).join(':');
  return [
    level,
    quoteVisibly(clean(text), 1500),
    place && `at ${quoteVisibly(place, 400)}`,
    from && `from=${from}`,
    tab !== currentTab && `tab=${tab}`,
  ]
    .filter(Boolean)
    .join(' ');
}
