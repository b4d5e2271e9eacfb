import { fromPromise } from 'xstate';
import { faultOf } from '../../core/fault.ts';
import type { LaneId } from '../../core/tabs.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import { laneMachine } from '../../machines/lane.ts';
import type { Cdp } from '../cdp.ts';
import { EMPTY_POST_CALL_REPORT, inspectTab, interruptCall, prepareCall, runCall } from './call-stages.ts';
import { handoffIn } from './handoff.ts';
import type { Services } from './services.ts';

export function laneIn(services: Services) {
  const { of } = services;
  return laneMachine.provide({
    actors: {
      handoff: handoffIn(services),
      prepareCall: fromPromise(({ input, signal }) => prepareCall(of(input.lane), input, signal)),
      runCall: fromPromise(({ input }) => runCall(of(input.lane), input)),
      interruptCall: fromPromise(({ input }) => interruptCall(of(input.lane), input)),
      inspectTab: fromPromise(({ input }) => inspectTab(of(input.lane), input)),
      endLane: fromPromise(({ input }) => endLane(of(input), input)),
    },
    actions: {
      listTabs(_, { lane, current, reply }) {
        if (!current) return reply.answer([]);
        reach(of(lane))
          .then((cdp) => cdp.call('listTabs', lane))
          .then(
            (tabs) => reply.answer(tabs.map((info) => ({ ...info, current: info.tab === current }))),
            (error) => reply.refuse(faultOf(error)),
          );
      },
      closeTabs(_, { lane, tabs, reply }) {
        if (tabs.length === 0) return reply?.answer();
        reach(of(lane))
          .then((cdp) => cdp.call('closeTabs', tabs))
          .then(reply?.answer, (error) => reply?.refuse(faultOf(error)));
      },
      runAside(_, { work, reply }) {
        runCall(of(work.lane), work).then(
          (outcome) => reply.answer({ tab: work.tab ?? '', outcome, postCall: EMPTY_POST_CALL_REPORT }),
          (error) => reply.refuse(faultOf(error)),
        );
      },
      rest: (_, lane) => of(lane).scripts.rest(lane).catch(alreadyGone),
    },
  });
}

export async function endLane(services: Services, lane: LaneId): Promise<void> {
  const { scripts, cdp } = services;
  const close = async () => {
    if (cdp.holdings.holdsAnything(lane)) await reach(services);
    await cdp.call('endLane', lane);
  };
  await scripts.end(lane);
  // Tabs outlast a connection that is lost meanwhile.
  await close()
    .catch(close)
    .finally(() => cdp.holdings.forgetLane(lane));
}

/** Waits out a reconnection. */
async function reach({ cdp, needBrowser }: Services): Promise<Cdp> {
  if (!cdp.connected) await needBrowser();
  return cdp;
}
