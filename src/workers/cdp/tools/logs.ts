import { version } from '../../../../package.json';
import { fault, PillionError } from '../../../core/fault.ts';
import { LEVELS, type PageArguments, type PageOutcome } from '../../../core/page/request.ts';
import { ORPHAN, type TabId } from '../../../core/tabs.ts';
import { count, quote } from '../../../core/text.ts';
import { withTimeout } from '../../../core/with-timeout.ts';
import type { CallScope } from '../page/call-scope.ts';
import { notePasswords } from '../page/note-passwords.ts';
import { headOf } from '../page/report/head.ts';
import { consoleLines } from '../services/console/console-text.ts';
import type { BoundedLog } from '../services/logs/bounded-log.ts';
import { bodiesOf } from '../services/network/bodies.ts';
import type { Exchange } from '../services/network/exchange.ts';
import { harOf } from '../services/network/har.ts';
import { detailOf, listOf, passes, summaryOf } from '../services/network/traffic-text.ts';
import { redact } from '../services/redaction/redact.ts';
import { redactBody, redactExchange } from '../services/redaction/redact-exchange.ts';
import type { Tab } from '../targets/tab.ts';

// The tools `traffic` and `console`. Both answer even if the page cannot.

const ANSWER_MS = 2000;

export async function traffic(scope: CallScope, wanted: PageArguments['traffic']): Promise<PageOutcome> {
  const { request, saveTo, clear } = wanted;
  if (saveTo !== undefined) await scope.files.allowed(saveTo);
  const { recorder, mask, head } = await openLogs(scope);
  const log = recorder.traffic;
  const withBodies = async (raw: Exchange) => {
    const { request, response } = await bodiesOf(log, raw);
    const bodies = { request: redactBody(request, mask), response: redactBody(response, mask) };
    return { exchange: redactExchange(raw, mask), bodies };
  };

  const one = request === undefined ? undefined : log.get(Number(request.replace(/^r/i, '')));
  if (request !== undefined && !one) {
    const what = `this lane's log holds no request ${quote(request, 40)}`;
    throw new PillionError(fault('NOT_FOUND', what, 'call traffic without request for those that it holds'));
  }
  const { own, notes } = inScope(scope, log, 'request');
  // What is redacted cannot be searched for either.
  const shown = (one ? [one] : own)
    .map((raw) => redactExchange(raw, mask))
    .filter((each) => one ?? passes(each, wanted));
  const chosen = shown.flatMap(({ id }) => log.get(id) ?? []);
  const tab = scope.page.tab.id;
  let body = [...summaryOf(shown), ...notes];
  if (saveTo !== undefined) {
    const har = harOf(await Promise.all(chosen.map(withBodies)), version);
    head.push(`saved ${quote(await scope.files.saveJson(saveTo, har), 4000)}`);
  } else if (one) {
    const { exchange, bodies } = await withBodies(one);
    body = detailOf(exchange, bodies, tab);
  } else body.push(...listOf(shown, tab));
  if (clear) log.clear(own);
  return { head, body: body.join('\n') };
}

export async function consoleLog(
  scope: CallScope,
  { level = 'debug', clear }: PageArguments['console'],
): Promise<PageOutcome> {
  const { browser, lane, page } = scope;
  const { recorder, mask, head } = await openLogs(scope);
  const tabs = lane.tabs().filter((tab) => descendsFrom(tab, page.tab) && !tab.dialog);
  await withTimeout(ANSWER_MS, Promise.all(tabs.map((tab) => browser.recorder.fillInConsole(tab))));
  const { own, notes } = inScope(scope, recorder.messages, 'message');
  const shown = own.filter((message) => LEVELS.indexOf(message.level) <= LEVELS.indexOf(level));
  const [total = '', ...lines] = consoleLines(shown, page.tab.id, mask);
  if (clear) recorder.messages.clear(own);
  return { head, body: [total, ...notes, ...lines].join('\n') };
}

async function openLogs(scope: CallScope) {
  const { browser, lane, page, secrets } = scope;
  if (lane.id === ORPHAN)
    throw new PillionError(fault('REFUSED', 'tabs that a person opened are not recorded', 'use a lane of your own'));
  await withTimeout(ANSWER_MS, notePasswords(browser, page));
  const recorder = browser.recorder.of(lane.id);
  const mask = recorder.maskWith(secrets);
  // The head has the tab's address, in which a form may have put a password.
  const head = await headOf(scope, { clean: (text) => redact(mask(text)) });
  return { recorder, mask, head };
}

/** The entries of the call's tab, of its popups, and of tabs that have closed, which no call could name. */
function inScope<Entry extends { id: number; tab: TabId }>(
  { lane, page }: CallScope,
  log: BoundedLog<Entry>,
  noun: string,
) {
  const others = lane.tabs().filter((tab) => !descendsFrom(tab, page.tab));
  const entries = log.all();
  const elsewhere = others.flatMap(({ id }) => {
    const { length } = entries.filter(({ tab }) => tab === id);
    return length > 0 ? [`${id} ${length}`] : [];
  });
  return {
    own: entries.filter(({ tab }) => !others.some(({ id }) => id === tab)),
    notes: [
      ...(elsewhere.length > 0 ? [`other tabs: ${elsewhere.join(', ')} -- pass tab`] : []),
      ...(log.dropped > 0 ? [`dropped ${count(log.dropped, `older ${noun}`)} -- the log keeps the latest`] : []),
    ],
  };
}

function descendsFrom(tab: Tab | undefined, ancestor: Tab): boolean {
  return !!tab && (tab === ancestor || descendsFrom(tab.opener, ancestor));
}
