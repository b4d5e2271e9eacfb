import { fromPromise } from 'xstate';
import { faultOf } from '../../core/fault.ts';
import type { LaneId } from '../../core/tabs.ts';
import { alreadyGone } from '../../core/within.ts';
import { laneMachine } from '../../machines/lane.ts';
import { inspectTab, interruptCall, NO_AFTERMATH, prepareCall, runCall } from '../calls.ts';
import { handoffIn } from './handoff.ts';
import type { World } from './world.ts';

export function laneIn(world: World) {
  const { cdp, scripts } = world;
  return laneMachine.provide({
    actors: {
      handoff: handoffIn(world),
      prepareCall: fromPromise(({ input, signal }) => prepareCall(world, input, signal)),
      runCall: fromPromise(({ input }) => runCall(world, input)),
      interruptCall: fromPromise(({ input }) => interruptCall(world, input)),
      inspectTab: fromPromise(({ input }) => inspectTab(world, input)),
      endLane: fromPromise(({ input }) => endLane(world, input)),
    },
    actions: {
      listTabs(_, { lane, current, reply }) {
        if (!current) return reply.answer([]);
        reach(world)
          .then(() => cdp.call('listTabs', lane))
          .then(
            (tabs) => reply.answer(tabs.map((info) => ({ ...info, current: info.tab === current }))),
            (error) => reply.refuse(faultOf(error)),
          );
      },
      closeTabs(_, { tabs, reply }) {
        if (tabs.length === 0) return reply?.answer();
        reach(world)
          .then(() => cdp.call('closeTabs', tabs))
          .then(reply?.answer, (error) => reply?.refuse(faultOf(error)));
      },
      runAside(_, { work, reply }) {
        runCall(world, work).then(
          (outcome) => reply.answer({ tab: work.tab ?? '', outcome, aftermath: NO_AFTERMATH }),
          (error) => reply.refuse(faultOf(error)),
        );
      },
      rest: (_, lane) => scripts.rest(lane).catch(alreadyGone),
    },
  });
}

export async function endLane(world: World, lane: LaneId): Promise<void> {
  const { scripts, cdp } = world;
  const close = async () => {
    if (cdp.holdings.holdsAnything(lane)) await reach(world);
    await cdp.call('endLane', lane);
  };
  await scripts.end(lane);
  // Tabs outlast a connection that is lost meanwhile.
  await close()
    .catch(close)
    .finally(() => cdp.holdings.forgetLane(lane));
}

/** Waits out a reconnection. */
async function reach({ cdp, needBrowser }: World): Promise<void> {
  if (!cdp.connected) await needBrowser();
}
