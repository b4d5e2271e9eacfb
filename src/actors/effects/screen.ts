import { setTimeout as sleep } from 'node:timers/promises';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import type { Dispose } from '../../core/emitter.ts';
import { codedError, logError } from '../../core/fault.ts';
import type { ViewerLink } from '../../core/handoff.ts';
import { type LaneId, ORPHAN, type TabId } from '../../core/tabs.ts';
import type { Browsers } from '../browsers.ts';
import type { Display } from '../display/display.ts';
import type { Presenter } from '../presenter.ts';

// Showing the browser to the person, for a handoff or for `pillion show`.

const TURN_POLL_MS = 500;
/** For each link that has Chrome's real window, the subscription that tells a new CDP worker so. */
const raised = new Map<string, Dispose>();

export interface ScreenDependencies {
  browsers: Browsers;
  display: Pick<Display, 'runs' | 'screen'>;
  presenter: Presenter;
}

interface Showing {
  link: ViewerLink;
  browser: string;
  lane: LaneId;
  tab?: TabId;
  /** The person is already at the viewer, and needs no second window. */
  attended?: boolean;
  /** The person may see only the lane's tabs, so Chrome's real window must stay hidden. */
  guarded?: boolean;
}

export function requirePresenter({ kind }: Presenter): void {
  if (kind !== 'none') return;
  const next = 'tell the person what is needed; they can set PILLION_PRESENTER to web or local';
  throw codedError('NO_PRESENTER', 'PILLION_PRESENTER is none, so the browser cannot be shown', next);
}

/**
 * Makes sure that the link leads to a working screen, and that the person has it. It is safe to repeat. A new window takes
 * the keyboard, so a handoff's waits while the person is busy with another: `opened` settles when it has opened.
 */
export async function present(
  { browsers, display, presenter }: ScreenDependencies,
  { link, browser: name, lane, tab, attended, guarded }: Showing,
  signal: AbortSignal,
): Promise<DisplayFacts & { opened?: Promise<void> }> {
  const browser = browsers.named(name);
  const facts = await browser.need(signal);
  // An adopted display is not a child of this process, so its end may not have been noticed yet.
  if (facts.vncSocket && !display.runs()) {
    const what = `the ${facts.kind} display (pid ${facts.pid}) has ended, so the person would see nothing`;
    throw codedError('DISPLAY_FAILED', what, 'call again: Pillion starts another, and keeps the logins');
  }
  await display.screen.check(facts);
  signal.throwIfAborted();
  const inWindow = facts.kind === 'desktop' && !guarded;
  const raiseWindow = async () => {
    const request = { token: link.token, lane, tab };
    const raiseAgain = () => browser.cdp.attempt('raiseWindow', request).catch(logError);
    if (!raised.has(link.token))
      raised.set(
        link.token,
        browser.cdp.on('event', ({ type }) => type === 'connected' && raiseAgain()),
      );
    return browser.cdp.call('raiseWindow', request);
  };
  const tryToOpen = async () => {
    const interrupts = lane !== ORPHAN && !attended && link.presenter === 'local';
    if (interrupts && (await browser.cdp.attempt('viewerInUse', null))) return false;
    signal.throwIfAborted();
    if (inWindow && !(await raiseWindow())) return false;
    if (!attended) await presenter.present(link, inWindow ? 'panel' : 'full', signal);
    return true;
  };
  const openLater = async () => {
    do await sleep(TURN_POLL_MS, undefined, { signal });
    while (!(await tryToOpen()));
  };
  return (await tryToOpen()) ? facts : { ...facts, opened: openLater() };
}

/** Closes the link's windows, and saves any cookies that the person has just earned by signing in. */
export function dismiss({ presenter, browsers }: ScreenDependencies, { token }: ViewerLink): void {
  presenter.dismiss(token);
  raised.get(token)?.();
  raised.delete(token);
  for (const { cdp } of browsers.all) {
    void cdp.attempt('lowerWindow', token);
    void cdp.attempt('flushCookies', null);
  }
}
