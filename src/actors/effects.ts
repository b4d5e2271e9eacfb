import { fromCallback, fromPromise } from 'xstate';
import type { DisplayFacts } from '../core/browser-facts.ts';
import { fault, faultOf, PillionError } from '../core/fault.ts';
import type { Settings } from '../core/settings.ts';
import type { LaneId } from '../core/tabs.ts';
import { alreadyGone, within } from '../core/within.ts';
import { type BrowserEvent, browserMachine } from '../machines/browser.ts';
import { type HandoffEvent, handoffMachine } from '../machines/handoff.ts';
import { laneMachine } from '../machines/lane.ts';
import { supervisorMachine } from '../machines/supervisor.ts';
import type { Cdp } from './cdp.ts';
import type { Chrome } from './chrome.ts';
import type { Display } from './display/display.ts';
import { findChrome } from './find-chrome.ts';
import type { Paths } from './paths.ts';
import type { Presenter } from './presenter.ts';
import type { Scripts } from './scripts.ts';

/** The things that the machines' effects act on. */
export interface World {
  paths: Paths;
  settings: Settings;
  cdp: Cdp;
  chrome: Chrome;
  display: Display;
  scripts: Scripts;
  presenter: Presenter;
  needBrowser(signal: AbortSignal): Promise<DisplayFacts>;
}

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

function browserIn({ paths, settings, cdp, chrome, display, presenter }: World) {
  return browserMachine.provide({
    actors: {
      startDisplay: fromPromise(async ({ signal }) => {
        findChrome(settings.PILLION_CHROME);
        // A killed supervisor's Chrome would still hold the profile.
        await chrome.close();
        cdp.warmUp();
        return display.start(signal);
      }),
      launchChrome: fromPromise(({ input, signal }) => chrome.launch(input.display, presenter.desktop, signal)),
      connect: fromPromise(({ input }) =>
        cdp.connect({
          endpoint: input.chrome?.endpoint ?? '',
          headless: input.display?.kind === 'headless',
          downloads: paths.downloads,
          viewSocket: paths.viewSocket,
          maxTabs: settings.PILLION_MAX_TABS,
          screen: settings.PILLION_SCREEN,
        }),
      ),
      watchForLoss: fromCallback(({ sendBack }) => {
        const lose = (what: string) => {
          const cause = fault('BROWSER_LOST', what, 'run `pillion doctor`; the next call tries afresh');
          sendBack({ type: 'lost', cause } satisfies BrowserEvent);
        };
        void chrome.ended?.then((how) => lose(`Chrome ${how}`));
        for (const ended of display.ends) void ended.then((how) => lose(`the display ${how}`));
        // The socket usually closes because Chrome ended, and that is the better thing to report.
        const onNews = ({ type }: { type: string }) =>
          type === 'disconnected' &&
          within(50, Promise.resolve(chrome.ended)).then(() => lose('the connection to Chrome closed'));
        cdp.on('news', onNews);
        return () => cdp.off('news', onNews);
      }),
      closeChrome: fromPromise(() => chrome.close()),
      stopDisplay: fromPromise(() => display.stop()),
    },
  });
}

function laneIn(world: World) {
  const { cdp, scripts, needBrowser } = world;
  return laneMachine.provide({
    actors: {
      handoff: handoffIn(world),
      prepareCall: fromPromise(async ({ input: { lane, isolated, tab }, signal }) => {
        scripts.host(lane);
        // A lane has tabs only while the browser runs.
        if (tab === undefined) await needBrowser(signal);
        return scripts.prepare({ lane, isolated, tab }, signal);
      }),
      runCall: fromPromise(({ input }) => scripts.run(input.lane, input.call)),
      interruptCall: fromPromise(({ input }) => scripts.interrupt(input.lane, input.call, !input.personHasTabs)),
      inspectTab: fromPromise(({ input: { lane, tab = '', call, outcome = {} } }) =>
        scripts.inspect({ lane, tab, checkWall: call.checkWall, failed: 'fault' in outcome }),
      ),
      endLane: fromPromise(({ input }) => endLane(world, input)),
    },
    actions: {
      listTabs(_, { lane, current, reply }) {
        if (!current) return reply.answer([]);
        cdp.call('listTabs', lane).then(
          (tabs) => reply.answer(tabs.map((info) => ({ ...info, current: info.tab === current }))),
          (error) => reply.refuse(faultOf(error)),
        );
      },
      closeTabs(_, { tabs, reply }) {
        if (tabs.length === 0) return reply?.answer();
        cdp.call('closeTabs', tabs).then(reply?.answer, (error) => reply?.refuse(faultOf(error)));
      },
      rest: (_, lane) => scripts.rest(lane).catch(alreadyGone),
    },
  });
}

function handoffIn(world: World) {
  const { cdp, presenter, needBrowser } = world;
  return handoffMachine.provide({
    actors: {
      prepare: fromPromise(async ({ input: { lane, isolated, tab: asked }, signal }) => {
        requirePresenter(presenter);
        await needBrowser(signal);
        const link = await presenter.link();
        signal.throwIfAborted();
        return { link, tab: await cdp.call('presentTab', { lane, isolated, tab: asked }) };
      }),
      present: fromPromise(async ({ input: { link } }) => link && presenter.present(link)),
      watchWall: fromCallback(({ input: { lane, tab = '' }, sendBack }) => {
        const channel = cdp.open('wall', { lane, tab });
        channel.onMessage(({ gone }) => sendBack({ type: 'wall', gone } satisfies HandoffEvent));
        return channel.close;
      }),
    },
    actions: { dismiss: (_, { link }) => link && dismiss(world, link.token) },
  });
}

function requirePresenter({ kind }: Presenter): void {
  if (kind !== 'none') return;
  const next = 'tell the person what is needed; they can set PILLION_PRESENTER to web or local';
  throw new PillionError(fault('NO_PRESENTER', 'PILLION_PRESENTER is none, so the browser cannot be shown', next));
}

async function endLane({ scripts, cdp }: World, lane: LaneId): Promise<void> {
  await scripts.end(lane);
  await cdp.call('endLane', lane);
}

function dismiss({ presenter, cdp }: World, token: string): void {
  presenter.dismiss(token);
  cdp.call('flushCookies', null).catch(alreadyGone);
}
