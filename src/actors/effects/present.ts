import type { DisplayFacts } from '../../core/browser/facts.ts';
import { fault, PillionError } from '../../core/fault.ts';
import type { ViewerLink } from '../../core/handoff.ts';
import { type LaneId, ORPHAN, type TabId } from '../../core/tabs.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import type { Services } from './services.ts';

interface Showing {
  link: ViewerLink;
  lane?: LaneId;
  tab?: TabId;
  attended?: boolean;
  /** The real window would give the whole browser. */
  guarded?: boolean;
}

/** Makes sure that the link leads to a live screen, and that the person has it. It can be repeated. */
export async function present(services: Services, showing: Showing, signal: AbortSignal): Promise<DisplayFacts> {
  const { link, lane = ORPHAN, tab, attended, guarded } = showing;
  const { cdp, display, presenter, needBrowser } = services.of(lane);
  const facts = await needBrowser(signal);
  // An adopted display is no child of this process, so its end may not have been noticed yet.
  if (facts.vncSocket && !display.runs()) {
    const what = `the ${facts.kind} display (pid ${facts.pid}) has ended, so the person would see nothing`;
    throw new PillionError(fault('DISPLAY_FAILED', what, 'call again: Pillion starts another, and keeps the logins'));
  }
  await display.screen.check(facts);
  signal.throwIfAborted();
  const inWindow = facts.kind === 'desktop' && !guarded;
  if (inWindow) await cdp.call('raiseWindow', { token: link.token, lane, tab });
  if (!attended) await presenter.present(link, inWindow ? 'panel' : 'full', signal);
  return facts;
}

export function dismiss({ presenter, all }: Services, token: string): void {
  presenter.dismiss(token);
  for (const { cdp } of all.values()) {
    cdp.call('lowerWindow', token).catch(alreadyGone);
    cdp.call('flushCookies', null).catch(alreadyGone);
  }
}
