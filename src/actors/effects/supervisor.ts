import { fromPromise } from 'xstate';
import { alreadyGone } from '../../core/within.ts';
import { supervisorMachine } from '../../machines/supervisor.ts';
import { browserIn } from './browser.ts';
import { dismiss, requirePresenter } from './handoff.ts';
import { endLane, laneIn } from './lane.ts';
import type { World } from './world.ts';

/** The supervisor's machine, and those under it, with every named effect made real. */
export function supervisorIn(world: World) {
  const { presenter, needBrowser } = world;
  return supervisorMachine.provide({
    actors: {
      browser: browserIn(world),
      lane: laneIn(world),
      showPerson: fromPromise(async ({ input, signal }) => {
        requirePresenter(presenter);
        await needBrowser(signal);
        const link = input.link ?? (await presenter.link());
        await presenter.present(link, input.link ? undefined : signal);
        return link;
      }),
    },
    actions: {
      dismissPerson: (_, { link }) => link && dismiss(world, link.token),
      sweepLane: (_, lane) => endLane(world, lane).catch(alreadyGone),
    },
  });
}
