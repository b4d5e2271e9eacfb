import { TRAFFIC_TYPES, type TrafficFilter } from '../../../../core/page/log-filters.ts';
import type { TabId } from '../../../../core/tabs.ts';
import { count, quoteVisibly } from '../../../../core/text.ts';
import { LOG_ROOM, latestLines } from '../logs/bounded-log.ts';
import { type Bodies, type Body, type Exchange, type Headers, hasFailed } from './exchange.ts';

// Formats the replies of `traffic`, from exchanges that are already redacted.

const MAX_GROUPS = 12;
const LIMITS = { headers: 2500, request: 4000, response: 9000 };

/** Each word of `match` must be the method or the status, or else be in the address; `*` stands for anything. */
export function matchesFilter(exchange: Exchange, { match = '', type }: TrafficFilter): boolean {
  const status = statusOf(exchange);
  const found = (word: string) => {
    if (/^[1-5](\d\d|xx)$/.test(word)) return status.startsWith(word.replace('xx', ''));
    if (word === exchange.method.toLowerCase() || word === status) return true;
    return holdsInOrder(exchange.url.toLowerCase(), word.split('*'));
  };
  return (!type || isOfType(exchange, type)) && match.toLowerCase().split(/\s+/).every(found);
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

function isOfType(exchange: Exchange, type: string): boolean {
  if (type === 'failed') return hasFailed(exchange);
  if (type === 'other') return !TRAFFIC_TYPES.some((known) => known !== 'other' && known === exchange.type);
  // A caller seldom knows which of the two a page uses.
  return /^(fetch|xhr)$/.test(type) ? /^(fetch|xhr)$/.test(exchange.type) : exchange.type === type;
}

export function summaryOf(exchanges: Exchange[]): string[] {
  const total = `traffic ${count(exchanges.length, 'request')} ${sizeOf(exchanges)}`;
  if (exchanges.length === 0) return [total];
  const by = (title: string, keyOf: (exchange: Exchange) => string) => {
    const groups = new Map<string, Exchange[]>();
    for (const exchange of exchanges) groups.set(keyOf(exchange), [...(groups.get(keyOf(exchange)) ?? []), exchange]);
    const parts = [...groups]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([key, group]) => `${key} ${group.length} (${sizeOf(group)})`);
    const rest = parts.length > MAX_GROUPS ? [`and ${parts.length - MAX_GROUPS} more`] : [];
    return `by ${title}: ${[...parts.slice(0, MAX_GROUPS), ...rest].join(', ')}`;
  };
  return [
    total,
    by('type', ({ type }) => type),
    by('host', ({ url }) => quoteVisibly(URL.parse(url)?.host || url.slice(0, url.indexOf(':') + 1), 80)),
    by('status', statusOf),
  ];
}

export function listOf(exchanges: Exchange[], tab: TabId): string[] {
  const lines = exchanges.map((exchange) => lineOf(exchange, tab, 300));
  return latestLines(lines, LOG_ROOM, 'narrow with match or type, or use saveTo');
}

export function detailOf(exchange: Exchange, bodies: Bodies, tab: TabId): string[] {
  const { headers, response, messages } = exchange;
  const messageLines = (messages?.latest ?? []).map(
    ({ sent, data }) =>
      `${sent ? 'sent' : 'received'} ${typeof data === 'string' ? quoteToFit(data, 1000) : `binary ${data}B`}`,
  );
  return [
    lineOf(exchange, tab, 2000),
    'request',
    ...headerLines(headers),
    ...bodyLines(bodies.request, LIMITS.request),
    ...(response ? ['response', ...headerLines(response.headers), ...bodyLines(bodies.response, LIMITS.response)] : []),
    ...latestLines(messageLines, LIMITS.response, 'use saveTo'),
  ];
}

function lineOf(exchange: Exchange, currentTab: TabId, urlRoom: number): string {
  const { id, tab, method, type, url, ms, from, response, redirect, failure, messages } = exchange;
  return [
    `r${id}`,
    /^[A-Z]{1,10}$/.test(method) ? method : quoteVisibly(method, 40),
    statusOf(exchange),
    type,
    sizeOf([exchange]),
    ms !== undefined && `${Math.round(ms)}ms`,
    quoteToFit(url, urlRoom),
    redirect && `to=${redirect.id ? `r${redirect.id}` : quoteToFit(redirect.url, 300)}`,
    failure && `error=${quoteVisibly(failure)}`,
    messages && `messages=${messages.count}`,
    response?.source && `via=${response.source}`,
    from && `from=${from}`,
    tab !== currentTab && `tab=${tab}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function statusOf({ response, failure }: Exchange): string {
  return response ? String(response.status) : failure === undefined ? 'pending' : 'failed';
}

function sizeOf(exchanges: Exchange[]): string {
  const bytes = exchanges.reduce((sum, each) => sum + each.bytes, 0);
  if (bytes < 1000) return `${bytes}B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)}kB` : `${(bytes / 1e6).toFixed(1)}MB`;
}

function headerLines(headers: Headers): string[] {
  const lines = Object.entries(headers).flatMap(([name, values]) =>
    values.split('\n').map((value) => ` ${quoteToFit(`${name}: ${value}`, 400)}`),
  );
  return latestLines(lines, LIMITS.headers, 'use saveTo');
}

function bodyLines(body: Body | undefined, room: number): string[] {
  if (!body) return [];
  if ('missing' in body) return [` body -- ${body.missing}`];
  const quoted = quoteToFit(body.text, room);
  return [` body ${quoted}${quoted.endsWith(' more)"') ? ' -- saveTo gives more of it' : ''}`];
}

/** Escapes can make a quotation several times as long as its text. */
function quoteToFit(text: string, room: number): string {
  const quoted = quoteVisibly(text, room);
  return quoted.length <= room * 1.2
    ? quoted
    : quoteVisibly(text, Math.floor(room * (Math.min(room, text.length) / quoted.length)));
}
