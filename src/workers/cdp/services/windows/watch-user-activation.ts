import type { Channel } from '../../../../core/channel.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';

/** Chrome keeps a page's user activation for 5 s, so polling this often misses none. */
const POLL_MS = 1000;

/** Reports when the person clicks or types in the real window, where no viewer sees it. */
export function watchUserActivation(tabs: Tabs, lane: LaneId, channel: Channel<never, 'used'>): void {
  const waitingFor = new Set<Tab>();
  const ask = async (tab: Tab) => {
    if (await (await tab.injectedInMain()).call('isUserActive')) channel.send('used');
  };
  const timer = setInterval(() => {
    for (const tab of tabs.of(lane).filter((tab) => !waitingFor.has(tab))) {
      waitingFor.add(tab);
      void ask(tab)
        .catch(ignoreInterrupted)
        .then(() => waitingFor.delete(tab));
    }
  }, POLL_MS);
  channel.onClose(() => clearInterval(timer));
}
