import { alreadyGone, withTimeout } from '../../../../core/with-timeout.ts';
import type { Tab } from '../../targets/tab.ts';
import { evaluateAside } from './evaluate-aside.ts';

const ANSWER_MS = 2000;

export interface Front {
  tab: Tab;
  /** False while the keys go to Chrome itself, such as to its address bar. */
  focused: boolean;
}

/** The tab that the person sees on the display. Driven tabs all claim to be it, so they are not asked. */
export async function findFront(tabs: Tab[], likely: Tab | undefined): Promise<Front | undefined> {
  const asked = tabs.filter(({ driven }) => !driven);
  const first = likely && asked.includes(likely) ? await ask(likely) : 'hidden';
  // A page that is busy, or in a dialog, has most likely stayed where it was.
  if (likely && (first === 'focused' || first === undefined)) return { tab: likely, focused: first === 'focused' };
  const answers = await Promise.all(asked.map(ask));
  const focused = asked[answers.indexOf('focused')];
  const stays = likely && (first === 'visible' || answers.includes(undefined));
  const tab = focused ?? (stays ? likely : asked[answers.lastIndexOf('visible')]);
  return tab && { tab, focused: tab === focused };
}

function ask(tab: Tab): Promise<unknown> {
  const expression = 'document.hasFocus() && !document.hidden ? "focused" : document.visibilityState';
  return withTimeout(ANSWER_MS, evaluateAside(tab, expression).catch(alreadyGone));
}
