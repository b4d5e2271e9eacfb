import { fromCallback, fromPromise } from 'xstate';
import { MAIN_BROWSER } from '../../core/browser/source.ts';
import { logError } from '../../core/fault.ts';
import type { SupervisorStatus } from '../../core/overview.ts';
import { settle } from '../../core/reply.ts';
import { ORPHAN } from '../../core/tabs.ts';
import { supervisorMachine } from '../../machines/supervisor.ts';
import { ignoreLost } from '../cdp.ts';
import type { LaneRegistry } from '../records/lane-registry.ts';
import { provideBrowser } from './browser.ts';
import { endLane, type LaneEffectDependencies, provideLane } from './lane.ts';
import type { OwnBrowserDependencies } from './own-browser.ts';
import { dismiss, present, requirePresenter } from './screen.ts';

type Dependencies = LaneEffectDependencies &
  OwnBrowserDependencies & { registry: LaneRegistry; watchToken: string; status(tenant?: string): SupervisorStatus };

/** The supervisor's machine, and those under it, with every effect that they name. */
export function provideSupervisor(dependencies: Dependencies) {
  const { browsers, machines, presenter, heartbeat, registry, watchToken, status } = dependencies;

  async function statusWithWedged(tenant?: string) {
    const lanes = tenant ? machines.overview(tenant).lanes.map(({ lane }) => lane) : undefined;
    const connected = browsers.all.filter(({ cdp }) => cdp.connected);
    const counts = await Promise.all(connected.map(({ cdp }) => cdp.attempt('countWedged', lanes)));
    return { ...status(tenant), wedged: counts.reduce((sum: number, count = 0) => sum + count, 0) };
  }

  async function openControlRoom() {
    const link = await presenter.link(watchToken);
    await presenter.present(link);
    return link;
  }

  return supervisorMachine.provide({
    actors: {
      browser: provideBrowser(browsers, dependencies),
      lane: provideLane(dependencies),
      heartbeat: fromCallback(() => heartbeat.hold()),
      showPerson: fromPromise(async ({ input, signal }) => {
        requirePresenter(presenter);
        const link = input.link ?? (await presenter.link());
        try {
          await present(dependencies, { link, browser: MAIN_BROWSER, lane: ORPHAN }, signal);
          signal.throwIfAborted();
        } catch (error) {
          // The machine never learns of a new link that fails or is given up, so it cannot dismiss it.
          if (!input.link) dismiss(dependencies, link);
          throw error;
        }
        return link;
      }),
    },
    actions: {
      // The new lane is in the supervisor's snapshot only once this transition has ended.
      recordLane: (_, { lane, reply }) =>
        queueMicrotask(() => {
          const problem = registry.save();
          if (!problem) return reply.answer(lane);
          machines.sendToLane(lane, { type: 'end', why: 'it could not be recorded' });
          reply.refuse(problem);
        }),
      sweepLane: (_, lane) => lane && endLane(browsers.named(lane.browser), lane).catch(ignoreLost).catch(logError),
      reportStatus: (_, { tenant, reply }) => settle(reply, statusWithWedged(tenant)),
      openScreen: (_, { browser, request, reply }) =>
        reply.answer(browsers.named(browser).cdp.open('screencast', request)),
      openControlRoom: (_, { reply }) => settle(reply, openControlRoom()),
      useDesktop(_, { desktop }) {
        presenter.desktop = desktop;
      },
      dismissPerson: (_, { link }) => link && dismiss(dependencies, link),
    },
  });
}
