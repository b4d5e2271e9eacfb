import { fromCallback, fromPromise } from 'xstate';
import { alreadyGone } from '../../core/with-timeout.ts';
import { supervisorMachine } from '../../machines/supervisor.ts';
import { browserIn } from './browser.ts';
import { requirePresenter } from './handoff.ts';
import { endLane, laneIn } from './lane.ts';
import { dismiss, present } from './present.ts';
import type { Services } from './services.ts';

/** The supervisor's machine, and those under it, with every named effect made real. */
export function supervisorIn(services: Services) {
  const { presenter } = services;
  return supervisorMachine.provide({
    actors: {
      browser: browserIn(services),
      lane: laneIn(services),
      keepPulse: fromCallback(() => services.heartbeat.hold()),
      showPerson: fromPromise(async ({ input, signal }) => {
        requirePresenter(presenter);
        const link = input.link ?? (await presenter.link());
        try {
          await present(services, { link }, signal);
          signal.throwIfAborted();
        } catch (error) {
          // The machine never learns of a new link that fails or is given up.
          if (!input.link) dismiss(services, link.token);
          throw error;
        }
        return link;
      }),
    },
    actions: {
      dismissPerson: (_, { link }) => link && dismiss(services, link.token),
      sweepLane: (_, lane) => endLane(services.of(lane), lane).catch(alreadyGone),
    },
  });
}
