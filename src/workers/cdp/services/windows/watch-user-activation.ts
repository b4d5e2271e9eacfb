import type { Channel } from '../../../../core/channel.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Tab } from '../../targets/tab.ts';
import { evaluateAside } from '../viewer/evaluate-aside.ts';

/** A page counts as just used for 5 s. */
const ASK_MS = 1000;

/** Tells when the person clicks or types in the real window, where no viewer sees it. No listener is put in a page. */
export function watchUserActivation(
  { tabs }: Browser,
  { lane }: { lane: LaneId },
  channel: Channel<never, 'used'>,
): void {
  const asked = new Set<Tab>();
  const ask = async (tab: Tab) => {
    if (await evaluateAside(tab, 'navigator.userActivation.isActive')) channel.send('used');
  };
  const asking = setInterval(() => {
    for (const tab of tabs.of(lane).filter((tab) => !asked.has(tab))) {
      asked.add(tab);
      void ask(tab)
        .catch(alreadyGone)
        .then(() => asked.delete(tab));
    }
  }, ASK_MS);
  channel.onClose(() => clearInterval(asking));
}
