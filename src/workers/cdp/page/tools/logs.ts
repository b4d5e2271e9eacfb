import { version } from '../../../../../package.json';
import type { BoundedLog } from '../../../../core/capture/bounded-log.ts';
import { consoleLines, LEVELS } from '../../../../core/capture/console-text.ts';
import type { Exchange } from '../../../../core/capture/exchange.ts';
import { harOf } from '../../../../core/capture/har.ts';
import { redact } from '../../../../core/capture/redact.ts';
import { redactBody, redactExchange } from '../../../../core/capture/redact-exchange.ts';
import { detailOf, listOf, passes, summaryOf } from '../../../../core/capture/traffic-text.ts';
import { fault, PillionError } from '../../../../core/fault.ts';
import type { PageArguments, PageOutcome } from '../../../../core/page/request.ts';
import { ORPHAN, type TabId } from '../../../../core/tabs.ts';
import { count, quote } from '../../../../core/text.ts';
import { within } from '../../../../core/within.ts';
import { bodiesOf } from '../../capture/bodies.ts';
import type { Tab } from '../../tabs/tab.ts';
import { headOf } from '../head.ts';
import type { Job } from '../job.ts';
import { notePasswords } from '../note-passwords.ts';

// The tools `traffic` and `console`. Both answer even if the page cannot.

const ANSWER_MS = 2000;

export async function traffic(job: Job, wanted: PageArguments['traffic']): Promise<PageOutcome> {
  const { request, saveTo, clear } = wanted;
  if (saveTo !== undefined) await job.files.allowed(saveTo);
  const { capture, mask, head } = await openLogs(job);
  const log = capture.traffic;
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
  const { own, notes } = inScope(job, log, 'request');
  // What is redacted cannot be searched for either.
  const shown = (one ? [one] : own)
    .map((raw) => redactExchange(raw, mask))
    .filter((each) => one ?? passes(each, wanted));
  const chosen = shown.flatMap(({ id }) => log.get(id) ?? []);
  const tab = job.page.tab.id;
  let body = [...summaryOf(shown), ...notes];
  if (saveTo !== undefined) {
    const har = harOf(await Promise.all(chosen.map(withBodies)), version);
    head.push(`saved ${quote(await job.files.saveJson(saveTo, har), 4000)}`);
  } else if (one) {
    const { exchange, bodies } = await withBodies(one);
    body = detailOf(exchange, bodies, tab);
  } else body.push(...listOf(shown, tab));
  if (clear) log.clear(own);
  return { head, body: body.join('\n') };
}

export async function consoleLog(job: Job, { level = 'debug', clear }: PageArguments['console']): Promise<PageOutcome> {
  const { browser, lane, page } = job;
  const { capture, mask, head } = await openLogs(job);
  const tabs = lane.tabs().filter((tab) => descendsFrom(tab, page.tab) && !tab.dialog);
  await within(ANSWER_MS, Promise.all(tabs.map((tab) => browser.capture.fillInConsole(tab))));
  const { own, notes } = inScope(job, capture.messages, 'message');
  const shown = own.filter((message) => LEVELS.indexOf(message.level) <= LEVELS.indexOf(level));
  const [total = '', ...lines] = consoleLines(shown, page.tab.id, mask);
  if (clear) capture.messages.clear(own);
  return { head, body: [total, ...notes, ...lines].join('\n') };
}

async function openLogs(job: Job) {
  const { browser, lane, page, secrets } = job;
  if (lane.id === ORPHAN)
    throw new PillionError(fault('REFUSED', 'tabs that a person opened are not recorded', 'use a lane of your own'));
  await within(ANSWER_MS, notePasswords(browser, page));
  const capture = browser.capture.of(lane.id);
  const mask = capture.maskWith(secrets);
  // The head has the tab's address, in which a form may have put a password.
  const head = await headOf(job, { clean: (text) => redact(mask(text)) });
  return { capture, mask, head };
}

/** The entries of the call's tab, of its popups, and of tabs that have closed, which no call could name. */
function inScope<Entry extends { id: number; tab: TabId }>({ lane, page }: Job, log: BoundedLog<Entry>, noun: string) {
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
