import { fromCallback, fromPromise } from 'xstate';
import { alreadyGone } from '../../core/within.ts';
import { supervisorMachine } from '../../machines/supervisor.ts';
import { browserIn } from './browser.ts';
import { requirePresenter } from './handoff.ts';
import { endLane, laneIn } from './lane.ts';
import { dismiss, present } from './present.ts';
import type { World } from './world.ts';

/** The supervisor's machine, and those under it, with every named effect made real. */
export function supervisorIn(world: World) {
  const { presenter } = world;
  return supervisorMachine.provide({
    actors: {
      browser: browserIn(world),
      lane: laneIn(world),
      keepPulse: fromCallback(() => world.pulse.hold()),
      showPerson: fromPromise(async ({ input, signal }) => {
        requirePresenter(presenter);
        const link = input.link ?? (await presenter.link());
        try {
          await present(world, { link }, signal);
          signal.throwIfAborted();
        } catch (error) {
          // The machine never learns of a new link that fails or is given up.
          if (!input.link) dismiss(world, link.token);
          throw error;
        }
        return link;
      }),
    },
    actions: {
      dismissPerson: (_, { link }) => link && dismiss(world, link.token),
      sweepLane: (_, lane) => endLane(world.of(lane), lane).catch(alreadyGone),
    },
  });
}
