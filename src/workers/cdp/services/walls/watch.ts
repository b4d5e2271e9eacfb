import { setTimeout as sleep } from 'node:timers/promises';
import type { Channel } from '../../../../core/channel.ts';
import { DisposableStack } from '../../../../core/emitter.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Request } from '../../targets/tab-events.ts';
import { UnblockDetector } from './unblock-detector.ts';
import type { WallSensor } from './walls.ts';

/** A captcha is solved, or hidden, without any event that could be waited for. */
const POLL_MS = 200;
/** These requests may still bring a wall back. Images and streams cannot. */
const DECISIVE: Request['type'][] = ['Document', 'Script', 'XHR', 'Fetch'];
/** A later refresh keeps a page up to date, and is no redirect. */
const REDIRECT_SECONDS = 5;

/** Tells a handoff when the wall in its tab has gone, and when it has come back, until the channel closes. */
export async function watchWall(sensor: WallSensor, channel: Channel<never, { gone: boolean }>): Promise<void> {
  const { tab, history } = sensor;
  const subscriptions = new DisposableStack();
  const isBusy = followActivity(tab, subscriptions);
  // These are taken now, because where the person goes from here is not what the agent asked for.
  const { asked, redirected, moves: movesAtStart } = history;
  const detector = new UnblockDetector({ asked: asked.length > 0 ? asked : [tab.url], redirected });
  subscriptions.defer(
    tab.events.on('request', ({ isMainDocument }, { request, redirectResponse }) => {
      const { url, urlFragment = '', postData } = request;
      const from = redirectResponse?.url ?? tab.url;
      if (isMainDocument) detector.follow({ url: url + urlFragment, postData, from, isRedirect: !!redirectResponse });
    }),
  );
  channel.onClose(subscriptions.dispose);
  for (let gone = false; !subscriptions.disposed && !tab.session.ended; await sleep(POLL_MS)) {
    const page = await sensor.read({ anyLogin: detector.metLogin, withSession: true });
    // The person may leave the page before the first measurement ends, and its wall was there all the same.
    if (!page && sensor.latest?.moves === movesAtStart) detector.meet(sensor.latest.page);
    const busy = page?.readyState !== 'complete' || isBusy();
    const usable = page?.readyState !== 'loading' ? page : undefined;
    const verdict = detector.see({ page: usable, busy, moves: history.moves, at: awakeNow() });
    if (verdict === 'never') break;
    if (gone === (verdict === 'gone')) continue;
    gone = !gone;
    channel.send({ gone });
  }
  subscriptions.dispose();
}

/** Returns a function that says whether the page is about to refresh, or awaits the answer to a request made from now on. */
function followActivity({ events, requests, session }: Tab, subscriptions: DisposableStack): () => boolean {
  const earlier = new Set(requests.inFlight());
  let refreshAt = 0;
  subscriptions.defer(
    events.on('navigationScheduled', ({ isMain, delay }) => {
      if (isMain && delay <= REDIRECT_SECONDS) refreshAt = awakeNow() + delay * 1000;
    }),
    events.on('frameNavigated', ({ isMain }) => {
      if (isMain) refreshAt = 0;
    }),
  );
  const isAwaited = (request: Request) =>
    !request.answered && DECISIVE.includes(request.type) && !!request.loaderId && request.session === session;
  return () =>
    awakeNow() < refreshAt || requests.inFlight().some((request) => !earlier.has(request) && isAwaited(request));
}
