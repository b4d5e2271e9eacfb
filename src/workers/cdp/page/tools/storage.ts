import fs from 'node:fs/promises';
import { fault, messageOf, PillionError } from '../../../../core/fault.ts';
import { addressOf } from '../../../../core/page/address.ts';
import type { PageArguments, PageOutcome } from '../../../../core/page/request.ts';
import { asPlaywright, isFor, missingFrom } from '../../../../core/storage/cookies.ts';
import { type NewCookie, parseCookies, parseState } from '../../../../core/storage/state.ts';
import { count, quote } from '../../../../core/text.ts';
import { offerCookies } from '../../jars/offer-cookies.ts';
import type { Job } from '../job.ts';
import { readLocalStorage, writeLocalStorage } from '../storage/local-storage.ts';

type Wanted = PageArguments['storage'];

const MAX_FILE_BYTES = 20_000_000;
const MAX_COOKIES = 5000;
const MAX_ORIGINS = 200;

const verbs: Record<Wanted['do'], (job: Job, wanted: Wanted, url: URL | undefined) => Promise<object>> = {
  cookies: async (job, _, url) => ({ cookies: await cookiesFor(job, url) }),
  async setCookies(job, { cookies = [] }, url) {
    const { refused, ...counts } = await setCookies(job, parseCookies(cookies, url?.href));
    if (!refused) return counts;
    const what = `Chrome refused ${refused.map((name) => quote(name)).join(', ')}, and took ${count(counts.cookies, 'cookie')}`;
    const next = 'check the domain and the characters; SameSite None, __Secure- and __Host- need secure';
    throw new PillionError(fault('NO_EFFECT', what, next));
  },
  save,
  load,
};

/** Reads and writes the lane's cookie jar, which is the profile's unless the lane is isolated or fenced. */
export async function storage(job: Job, wanted: Wanted): Promise<PageOutcome> {
  const url = wanted.url === undefined ? undefined : addressOf(wanted.url);
  if (url && !/^https?:$/.test(url.protocol))
    throw new PillionError(
      fault('BAD_ARGUMENT', `url: ${quote(url.href)} has no cookies`, 'give an http or https one'),
    );
  const answer = await verbs[wanted.do](job, wanted, url);
  return { head: [], json: JSON.stringify(answer), notices: job.lane.takeNotices() };
}

async function save(job: Job, { path = '' }: Wanted, url: URL | undefined) {
  const { browser, lane, files } = job;
  await files.allowed(path);
  const origins = await readLocalStorage(job, url ? [url.origin] : [...browser.capture.of(lane.id).origins]);
  const state = { cookies: await cookiesFor(job, url), origins };
  const masked = files.masks(state) ? 'a stored secret was masked in the file, so that entry will not work' : undefined;
  return { saved: await files.saveJson(path, state), cookies: state.cookies.length, origins: origins.length, masked };
}

async function load(job: Job, { path = '' }: Wanted) {
  const { cookies, origins } = parseState(await readText(await job.files.allowed(path)), path);
  if (cookies.length > MAX_COOKIES || origins.length > MAX_ORIGINS) {
    const what = `path: a file may hold ${MAX_COOKIES} cookies and ${MAX_ORIGINS} origins`;
    throw new PillionError(fault('BAD_ARGUMENT', what, 'load it in parts'));
  }
  const counts = await setCookies(job, cookies);
  await writeLocalStorage(job, origins);
  for (const { origin } of origins) job.browser.capture.of(job.lane.id).noteOrigin(origin);
  const withDatabases = origins.filter(({ indexedDB }) => indexedDB.length > 0).length;
  const skipped = withDatabases > 0 ? `the IndexedDB of ${count(withDatabases, 'origin')} is not loaded` : undefined;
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
    throw new PillionError(fault('BAD_ARGUMENT', what, 'name a file of storage state, in UTF-8'), { cause });
  }
}

async function jarOf({ browser, lane }: Job) {
  const browserContextId = await lane.context();
  return (await browser.connection.root.send('Storage.getCookies', { browserContextId })).cookies;
}

async function cookiesFor(job: Job, url: URL | undefined) {
  return (await jarOf(job)).filter((cookie) => !url || isFor(cookie, url)).map(asPlaywright);
}

/** A cookie that has expired removes its namesake, as one from a site would. */
async function setCookies(job: Job, cookies: NewCookie[]) {
  const { browser, lane, signal } = job;
  const browserContextId = await lane.context();
  signal.throwIfAborted();
  await offerCookies(browser.connection, cookies, browserContextId);
  await browser.cookies.flush();
  const live = cookies.filter(({ expires }) => expires === undefined || expires * 1000 > Date.now());
  const refused = missingFrom(await jarOf(job), live);
  return {
    cookies: live.length - refused.length,
    expired: cookies.length - live.length || undefined,
    refused:
      refused.length > 0
        ? refused.slice(0, 20).map(({ name, domain }) => `${name} of ${domain}`.slice(0, 200))
        : undefined,
  };
}
