import { withTimeout } from '../../../../core/with-timeout.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';

const ANSWER_MS = 2000;

export interface Front {
  tab: Tab;
  /** False while the keys go to Chrome itself, such as to its address bar. */
  focused: boolean;
}

/** The tab that the person sees on the display. A tab whose focus is emulated always claims to be it, so is not asked. */
export async function findFront(tabs: Tab[], likely: Tab | undefined): Promise<Front | undefined> {
  const asked = tabs.filter(({ focusEmulated }) => !focusEmulated);
  const first = likely && asked.includes(likely) ? await ask(likely) : 'hidden';
  // A page that is busy, or in a dialog, has most likely stayed where it was.
  if (likely && (first === 'focused' || first === undefined)) return { tab: likely, focused: first === 'focused' };
  const answers = await Promise.all(asked.map(ask));
  const focused = asked[answers.indexOf('focused')];
  const stays = likely && (first === 'visible' || answers.includes(undefined));
  const tab = focused ?? (stays ? likely : asked[answers.lastIndexOf('visible')]);
  return tab && { tab, focused: tab === focused };
}

function ask(tab: Tab) {
  const presence = tab.injectedInMain().then((injected) => injected.call('pagePresence'));
  return withTimeout(ANSWER_MS, presence.catch(ignoreInterrupted));
}
