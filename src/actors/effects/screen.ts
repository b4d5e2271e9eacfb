import type { DisplayFacts } from '../../core/browser/facts.ts';
import { codedError } from '../../core/fault.ts';
import type { ViewerLink } from '../../core/handoff.ts';
import type { LaneId, TabId } from '../../core/tabs.ts';
import type { Browsers } from '../browsers.ts';
import type { Display } from '../display/display.ts';
import type { Presenter } from '../presenter.ts';

// Showing the browser to the person, for a handoff or for `pillion show`.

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

/** Makes sure that the link leads to a working screen, and that the person has it. It is safe to repeat. */
export async function present(
  { browsers, display, presenter }: ScreenDependencies,
  { link, browser: name, lane, tab, attended, guarded }: Showing,
  signal: AbortSignal,
): Promise<DisplayFacts> {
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
  if (inWindow) await browser.cdp.call('raiseWindow', { token: link.token, lane, tab });
  if (!attended) await presenter.present(link, inWindow ? 'panel' : 'full', signal);
  return facts;
}

/** Closes the link's windows, and saves any cookies that the person has just earned by signing in. */
export function dismiss({ presenter, browsers }: ScreenDependencies, { token }: ViewerLink): void {
  presenter.dismiss(token);
  for (const { cdp } of browsers.all) {
    void cdp.attempt('lowerWindow', token);
    void cdp.attempt('flushCookies', null);
  }
}
