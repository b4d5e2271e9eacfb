import type { Protocol } from 'devtools-protocol';

// A site keeps a login in cookies, in localStorage or in IndexedDB. All three are handled as keys with text values.

export const STORAGE_KINDS = ['localStorage', 'indexedDB'] as const;
export type StorageKind = (typeof STORAGE_KINDS)[number];

/** A part of a browser context's data that is read in one piece: all cookies, or one origin's storage of one kind. */
export type Area = 'cookies' | `${StorageKind} ${string}`;
export type Entry = [key: string, value: string];
/** A value of `null` deletes the key. */
export type Change = [key: string, value: string | null];

export interface Contents {
  entries: Entry[];
  omitted?: Omission[];
}

/** A database that is too large to copy, or one with a record whose value the browser does not give out. */
export interface Omission {
  why: 'size' | 'value';
  database: string;
  /** Every key that starts with this is missing from the entries. */
  prefix: string;
}

export function areasOf(origin: string): Area[] {
  return STORAGE_KINDS.map((kind) => `${kind} ${origin}` as const);
}

export function partsOf(area: Exclude<Area, 'cookies'>): [kind: StorageKind, origin: string] {
  return area.split(' ') as [StorageKind, string];
}

export type Cookie = Protocol.Network.CookieParam;

/** The fields are in a fixed order, so that equal cookies give equal text. */
export function cookieEntry(cookie: Cookie): Entry {
  const { name, value, domain, path, secure, httpOnly, sameSite, expires, priority, partitionKey } = cookie;
  const { sourceScheme, sourcePort } = cookie;
  const rest = { value, secure, httpOnly, sameSite, expires, priority, sourceScheme, sourcePort };
  return [JSON.stringify({ name, domain, path, partitionKey }), JSON.stringify(rest)];
}

export function cookieOf([key, value]: Entry): Cookie {
  return { ...JSON.parse(key), ...JSON.parse(value) };
}

export function cookieParam({ size: _, session, expires, ...rest }: Protocol.Network.Cookie): Cookie {
  return session ? rest : { ...rest, expires };
}

export function withChanges(entries: Iterable<Entry>, changes: Change[]): Map<string, string> {
  const changed = new Map(entries);
  for (const [key, value] of changes) {
    if (value === null) changed.delete(key);
    else changed.set(key, value);
  }
  return changed;
}
