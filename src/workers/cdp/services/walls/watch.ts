import { setTimeout as pause } from 'node:timers/promises';
import { awakeNow } from '../../../../core/awake.ts';
import type { CdpStreams } from '../../../../core/cdp-api.ts';
import type { Channel } from '../../../../core/channel.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Tab } from '../../targets/tab.ts';
import { followActivity } from './activity.ts';
import { UnblockDetector } from './unblock-detector.ts';

/** A widget is solved, or hidden, without any event that could be waited for. */
const LOOK_EVERY_MS = 200;

/** Tells a handoff when the wall in its tab has gone, and when it has come back. */
export function watchWall(
  browser: Browser,
  params: CdpStreams['wall']['params'],
  channel: Channel<never, CdpStreams['wall']['up']>,
): void {
  const tab = browser.tabs.find(params.tab);
  if (tab?.lane !== params.lane) {
    channel.close();
    return;
  }
  const watching = new AbortController();
  const stop = () => watching.abort();
  channel.onClose(stop);
  tab.session.once('gone', stop);
  void watch(tab, (gone) => channel.send({ gone }), watching.signal).finally(() => {
    tab.session.off('gone', stop);
    channel.close();
  });
}

async function watch(tab: Tab, tell: (gone: boolean) => void, signal: AbortSignal): Promise<void> {
  const { history } = tab.walls;
  // Taken now: where the person goes from here is not what the agent asked for.
  const { asked, moves: movesAtStart } = history;
  const detector = new UnblockDetector(asked.length > 0 ? asked : [tab.frames.get(tab.targetId)?.url ?? '']);
  const activity = followActivity(tab.session, tab.targetId);
  let gone = false;
  try {
    while (!signal.aborted) {
      const page = await tab.walls.read({ anyLogin: detector.metLogin });
      // The page may be left before the first look is over, and its wall was there all the same.
      const { latest } = tab.walls;
      if (!page && latest?.moves === movesAtStart) detector.meet(latest.page);
      const busy = page?.readyState !== 'complete' || activity.busy();
      const usable = page?.readyState !== 'loading' ? page : undefined;
      const verdict = detector.see({ page: usable, busy, moves: history.moves, at: awakeNow() });
      if (verdict === 'never') return;
      if (gone !== (verdict === 'gone')) {
        gone = !gone;
        tell(gone);
      }
      await pause(LOOK_EVERY_MS, undefined, { signal }).catch(alreadyGone);
    }
  } finally {
    activity.stop();
  }
}
