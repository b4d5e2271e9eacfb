import * as z from 'zod';
import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { describeSource, type Source } from '../../core/browser/source.ts';
import { fault, messageOf, PillionError } from '../../core/fault.ts';
import { parseJson } from '../../core/json-line.ts';
import type { Settings } from '../../core/settings.ts';
import { findRunningChrome } from './find-running-chrome.ts';

const ANSWER_MS = 8000;
const version = z.object({ webSocketDebuggerUrl: z.url() });

/** The display to report for a browser that Pillion did not start, which decides how a handoff shows it. */
export function displayOf(source: Source): DisplayFacts {
  if (capabilitiesOf(source).onDesktop) return { kind: 'desktop', why: 'Pillion is attached to your own Chrome' };
  return { kind: 'headless', why: 'the browser is remote, and is shown by screencast' };
}

/** The WebSocket address of a browser that Pillion did not start. */
export async function locate(source: Source, settings: Settings): Promise<string> {
  if (capabilitiesOf(source).onDesktop) return findRunningChrome(settings.PILLION_ATTACH_PROFILE);
  if (source.startsWith('ws')) return source;
  try {
    return await fetchWebSocketUrl(new URL(source));
  } catch (cause) {
    const why = messageOf((cause as Error).cause ?? cause);
    throw new PillionError(unreachable(source, why), { cause });
  }
}

export function unreachable(source: Source, why: string) {
  const next = 'check that it runs with remote debugging at that address, then call again';
  return fault('BROWSER_FAILED', `${describeSource(source)} cannot be reached: ${why}`, next);
}

async function fetchWebSocketUrl(given: URL): Promise<string> {
  const base = given.pathname.replace(/(\/json\/version)?\/*$/, '');
  const asked = new URL(`${base}/json/version${given.search}`, given.origin);
  const user = decodeURIComponent(`${given.username}:${given.password}`);
  const headers = user === ':' ? undefined : { authorization: `Basic ${Buffer.from(user).toString('base64')}` };
  const response = await fetch(asked, { headers, signal: AbortSignal.timeout(ANSWER_MS) });
  const answer = parseJson(version, await response.text());
  if (!answer) throw new Error(`/json/version names no browser (HTTP ${response.status})`);
  // Only the path is taken from the answer, because a browser behind a proxy or tunnel reports its internal host.
  const { pathname, search } = new URL(answer.webSocketDebuggerUrl);
  return new URL(pathname + (search || given.search), given).href.replace(/^http/, 'ws');
}
