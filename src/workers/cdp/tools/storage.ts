import fs from 'node:fs/promises';
import { codedError, messageOf } from '../../../core/fault.ts';
import { addressOf } from '../../../core/page/address.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { count, quote } from '../../../core/text.ts';
import type { CallScope } from '../page/call-scope.ts';
import { readLocalStorage, writeLocalStorage } from '../page/local-storage.ts';
import {
  asPlaywright,
  isFor,
  keyOf,
  missingFrom,
  type NewCookie,
  parseCookies,
  parseState,
} from '../services/contexts/storage-state.ts';

type Wanted = PageArguments['storage'];

const MAX_FILE_BYTES = 20_000_000;
/** Past this, Chrome drops the cookies that were used longest ago. */
const MAX_COOKIES = 3300;
const MAX_ORIGINS = 200;

const commands: Record<Wanted['do'], (scope: CallScope, wanted: Wanted, url: URL | undefined) => Promise<object>> = {
  cookies: async (scope, _, url) => ({ cookies: await cookiesFor(scope, url) }),
  async setCookies(scope, { cookies = [] }, url) {
    const { refused, ...counts } = await setCookies(scope, parseCookies(cookies, url?.href));
    if (!refused) return counts;
    const what = `Chrome refused ${refused.map((name) => quote(name)).join(', ')}, and took ${count(counts.cookies, 'cookie')}`;
    const next = 'check the domain and the characters; SameSite None, __Secure- and __Host- need secure';
    throw codedError('NO_EFFECT', what, next);
  },
  save,
  load,
};

/** Reads and writes the cookies and local storage of the lane's browser context. */
export async function storage(scope: CallScope, wanted: Wanted): Promise<PageOutcome> {
  const url = wanted.url === undefined ? undefined : addressOf(wanted.url);
  if (url && !/^https?:$/.test(url.protocol))
    throw codedError('BAD_ARGUMENT', `url: ${quote(url.href)} has no cookies`, 'give an http or https one');
  const answer = await commands[wanted.do](scope, wanted, url);
  return { head: [], json: JSON.stringify(answer), notices: scope.lane.takeNotices() };
}

async function save(scope: CallScope, { path = '' }: Wanted, url: URL | undefined) {
  const { services, lane, files } = scope;
  await files.allowed(path);
  const { origins, withDatabases } = await readLocalStorage(
    scope,
    url ? [url.origin] : [...services.recorder.of(lane.id).origins],
  );
  const state = { cookies: await cookiesFor(scope, url), origins };
  const masked = files.masks(state) ? 'a stored secret was masked in the file, so that entry will not work' : undefined;
  const skipped = withDatabases > 0 ? `the IndexedDB of ${count(withDatabases, 'origin')} is not saved` : undefined;
  const saved = await files.saveJson(path, state);
  return { saved, cookies: state.cookies.length, origins: origins.length, masked, skipped };
}

async function load(scope: CallScope, { path = '' }: Wanted) {
  const { cookies, origins, skipped: parts } = parseState(await readText(await scope.files.allowed(path)), path);
  if (origins.length > MAX_ORIGINS)
    throw codedError('BAD_ARGUMENT', `path: a file may hold ${MAX_ORIGINS} origins`, 'load it in parts');
  const counts = await setCookies(scope, cookies);
  await writeLocalStorage(scope, origins);
  for (const { origin } of origins) scope.services.recorder.of(scope.lane.id).noteOrigin(origin);
  const names = parts.slice(0, 10).map((name) => quote(name, 40));
  const skipped = names.length > 0 ? `not loaded: ${names.join(', ')}` : undefined;
  return { ...counts, origins: origins.length, skipped };
}

async function readText(file: string): Promise<string> {
  try {
    const stats = await fs.stat(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1e6} MB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(await fs.readFile(file));
  } catch (cause) {
    const what = `path: ${quote(file, 500)} cannot be read: ${quote(messageOf(cause), 500)}`;
    throw codedError('BAD_ARGUMENT', what, 'name a file of storage state, in UTF-8', { cause });
  }
}

async function allCookies({ services, lane }: CallScope) {
  return services.browserTarget.cookies(await lane.contextId());
}

async function cookiesFor(scope: CallScope, url: URL | undefined) {
  return (await allCookies(scope)).filter((cookie) => !url || isFor(cookie, url)).map(asPlaywright);
}

/** An expired cookie removes the one with its name, as it would from a site. */
async function setCookies(scope: CallScope, cookies: NewCookie[]) {
  const { services, lane, signal } = scope;
  const browserContextId = await lane.contextId();
  const live = cookies.filter(({ expires }) => expires === undefined || expires * 1000 > Date.now());
  if (new Set([...(await allCookies(scope)), ...live].map(keyOf)).size > MAX_COOKIES) {
    const what = `the lane would have over ${MAX_COOKIES} cookies, and Chrome would drop logins to make room`;
    throw codedError('BAD_ARGUMENT', what, 'give only those of the sites that you need; no cookie was set');
  }
  signal.throwIfAborted();
  await lane.writeSiteData('cookies', () => services.browserTarget.setCookies(cookies, browserContextId));
  await services.cookies.flush();
  const missing = missingFrom(await allCookies(scope), live);
  const names = missing.slice(0, 20).map(({ name, domain }) => `${name} of ${domain}`.slice(0, 200));
  const refused = names.length > 0 ? names : undefined;
  return { cookies: live.length - missing.length, expired: cookies.length - live.length || undefined, refused };
}
