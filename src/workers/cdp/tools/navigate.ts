import { codedError, messageOf, PillionError } from '../../../core/fault.ts';
import { addressOf, type Move, moveOf } from '../../../core/page/address.ts';
import type { PageArguments, PageOutcome } from '../../../core/page/request.ts';
import { quote } from '../../../core/text.ts';
import { awakeNow, withTimeout } from '../../../core/time.ts';
import { ignoreInterrupted } from '../connection/errors.ts';
import type { CallScope } from '../page/call-scope.ts';
import { headOf } from '../page/report/head.ts';
import { report } from '../page/report/report.ts';
import { arrivalNotes, arrivalOf, UNSETTLED } from '../page/settling/arrival.ts';
import { settle } from '../page/settling/settle.ts';
import { StepEffects } from '../page/settling/step-effects.ts';
import { asksBeforeLeaving } from '../targets/asks-before-leaving.ts';
import { dismissDialog, recover } from '../targets/recover.ts';
import type { Tab } from '../targets/tab.ts';

/** With the settling after it, this stays well inside a call's time. */
const ANSWER_SECONDS = 25;
/** Chrome confirms a move through the history before it starts it. */
const START_MS = 2000;
const ANSWER_MS = 1000;
const MAX_DIALOGS = 20;

interface Plan {
  url: string;
  send(): Promise<unknown>;
}

export async function navigate(scope: CallScope, { url, query }: PageArguments['navigate']): Promise<PageOutcome> {
  const { page } = scope;
  const { tab } = page;
  const move = moveOf(url);
  const plan = move ? await planMove(tab, move) : planVisit(tab, addressOf(url).href);
  if (plan.url.startsWith('file:')) await scope.files.allowed(plan.url);
  const ended = await prepareToLeave(tab);
  // If this call is given up, the lane's next reply tells of them.
  const tellLater = () => {
    for (const done of ended) scope.lane.notice(done);
  };
  if (scope.signal.aborted) tellLater();
  scope.signal.throwIfAborted();
  scope.signal.addEventListener('abort', tellLater);

  const notes = ended.map((done) => `notice ${quote(done, 300)}`);
  const effects = new StepEffects(scope);
  try {
    const { focusLock } = scope.services;
    // Chrome brings a tab to the front to ask whether to leave its page.
    const waits = focusLock.excludes(tab.lane) && (await asksBeforeLeaving(tab));
    await (waits ? focusLock.run(tab.lane, () => go(effects, plan), scope.signal) : go(effects, plan));
    // Discovers listeners for the report early, while the page waits for its first frame.
    const discover = async () => page.listenersOf(await page.injected()).discover();
    if (effects.arrivals.length > 0 && !effects.stopped) discover().catch(ignoreInterrupted);
    // Chrome reloads its error page by itself after a second, which would lose the error during a slow settling.
    const firstError = effects.activity.latest.error;
    const settled = await settle(effects, { pace: 'drawn', patient: true });
    const { error, url: reached } = arrivalOf(effects);
    const arrived = effects.arrivals.length > 0;
    if (arrived && error && !tab.dialog) throw failed(reached, firstError ?? error);
    notes.push(...(arrived ? arrivalNotes(effects) : stayNotes(effects)), ...(settled ? [] : [UNSETTLED]));
  } catch (error) {
    if (!(error instanceof PillionError) || scope.signal.aborted) throw error;
    return { fault: error.fault, head: [...(await headOf(scope)), ...notes] };
  } finally {
    effects.end();
  }
  return report(scope, { mode: 'page', query }, notes);
}

function planVisit({ session }: Tab, url: string): Plan {
  return { url, send: () => session.send('Page.navigate', { url }) };
}

async function planMove(tab: Tab, move: Move): Promise<Plan> {
  const { session } = tab;
  if (move === 'reload' || move === 'hardReload') {
    const url = tab.url || 'about:blank';
    return { url, send: () => session.send('Page.reload', { ignoreCache: move === 'hardReload' }) };
  }
  const { currentIndex, entries } = await session.send('Page.getNavigationHistory');
  const index = currentIndex + (move === 'back' ? -1 : 1);
  const entry = entries[index];
  // Every tab starts blank, which is no page to go back to.
  if (!entry || (index === 0 && entry.url === 'about:blank')) {
    const what = `${tab.id} has no page to go ${move} to`;
    throw codedError('NAVIGATION_FAILED', what, 'navigate to an address');
  }
  return { url: entry.url, send: () => session.send('Page.navigateToHistoryEntry', { entryId: entry.id }) };
}

/** Ends what would keep the tab from leaving, and says what that was. */
async function prepareToLeave(tab: Tab): Promise<string[]> {
  const { dialog } = tab;
  // A tab that crashed before it was adopted has no main frame, and is left to `recover`.
  if (tab.crashed && tab.frames.main) {
    // The navigation itself gives the tab a new process.
    tab.crashed = false;
    return [`${tab.id} had crashed`];
  }
  for (let round = 0; tab.dialog; round++) {
    if (round === MAX_DIALOGS) {
      const next = 'close it with closeTabs, and navigate in a new one';
      throw codedError('TAB_UNRESPONSIVE', `${tab.id} opens one dialog after another`, next);
    }
    await dismissDialog(tab);
    if (!tab.navigating) await withTimeout(ANSWER_MS, tab.interruptible(tab.ping()).catch(ignoreInterrupted));
  }
  const done = await recover(tab);
  return dialog ? [`dismissed the ${dialog.type} dialog ${quote(dialog.message)}`, ...done] : done;
}

/** Returns once the site has answered, the navigation has come to nothing, or a dialog is in its way. */
async function go(effects: StepEffects, { url, send }: Plan): Promise<void> {
  const { tab } = effects.scope.page;
  const deadline = awakeNow() + ANSWER_SECONDS * 1000;
  const before = effects.activity.latest;
  effects.prompting = false;
  effects.scope.started.expectNavigation();
  const sent = send().catch((cause) => {
    throw failed(url, messageOf(cause));
  });
  await effects.until(deadline, () => false, sent);
  await effects.until(Math.min(deadline, awakeNow() + START_MS), () => effects.activity.latest !== before);
  await effects.until(deadline, () => !tab.navigating);
  if (effects.stopped || !tab.navigating || effects.arrivals.length > 0) return;
  await withTimeout(ANSWER_MS, tab.session.send('Page.stopLoading').catch(ignoreInterrupted));
  const what = `${quote(url)} did not answer within ${ANSWER_SECONDS} s, so the tab stays where it was`;
  throw codedError('NAVIGATION_FAILED', what, 'check that the site is up, and try again');
}

/** Says why the page is still the old one, unless the head does so already. */
function stayNotes({ activity: { latest }, downloads, stopped }: StepEffects): string[] {
  if (!latest.cancelled || downloads.length > 0 || stopped) return [];
  const why = latest.status
    ? `status ${latest.status} -- the site sent no page`
    : 'cancelled -- the navigation was called off';
  return [`${why}, so the tab stays where it was`];
}

function failed(url: string, error: string): PillionError {
  const next = /SSL|CERT/.test(error)
    ? 'if the site has no https, write http:// before it; a bad certificate needs a person (showBrowser)'
    : /DISCONNECTED/.test(error)
      ? 'check the network, and that this tab does not emulate offline'
      : 'check the address, and that the site is up';
  return codedError('NAVIGATION_FAILED', `${quote(url)} could not be opened: ${quote(error)}`, next);
}
