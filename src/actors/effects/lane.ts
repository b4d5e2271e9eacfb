import { fromPromise } from 'xstate';
import { capabilitiesOf } from '../../core/browser/capabilities.ts';
import type { CallEvent, CallOutcome, PostCallReport } from '../../core/call.ts';
import { fault, faultOf, logError } from '../../core/fault.ts';
import { settle } from '../../core/reply.ts';
import { laneMachine } from '../../machines/lane.ts';
import { type LaneSnapshot, policyOf } from '../../machines/lane-record.ts';
import type { CallWork, EndingLane } from '../../machines/lane-setup.ts';
import type { BrowserHandle } from '../browsers.ts';
import { type Cdp, ignoreLost } from '../cdp.ts';
import type { Machines } from '../machines.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { provideConfirmation } from './confirmation.ts';
import { answerShow, provideHandoff } from './handoff.ts';
import type { ScreenDependencies } from './screen.ts';

export interface LaneEffectDependencies extends ScreenDependencies {
  machines: Machines;
  secrets: Pick<Secrets, 'require' | 'known'>;
}

const NOTHING_TO_REPORT: PostCallReport = { wallChecked: false, downloads: [], notices: [] };

/**
 * The lane's machine with its effects. A script runs in the lane's script host, and a page tool in the CDP worker. The
 * signal of each stage aborts when the machine leaves that stage, as it does when the call's deadline passes.
 */
export function provideLane(dependencies: LaneEffectDependencies) {
  const { browsers, machines, secrets } = dependencies;

  function runCall({ browser, lane, tab, call }: CallWork, signal: AbortSignal): Promise<CallOutcome> {
    const { cdp, scripts } = browsers.named(browser);
    if (call.kind === 'script') return scripts.run(lane, call);
    return cdp.call('runPageTool', { lane, tab, call, secrets: secrets.known }, signal);
  }

  return laneMachine.provide({
    actors: {
      handoff: provideHandoff(dependencies),
      confirmation: provideConfirmation(browsers),
      prepareCall: fromPromise(async ({ input: { browser: name, lane, tab, call }, signal }) => {
        const browser = browsers.named(name);
        if (call.kind === 'script') browser.scripts.host(lane);
        await secrets.require(call.traits.secrets ?? []);
        if (tab === undefined || !browser.cdp.connected) await browser.need(signal);
        if (call.kind === 'script') return browser.scripts.prepare({ lane, tab }, signal);
        return tab ?? browser.cdp.call('openTab', lane, signal);
      }),
      runCall: fromPromise(({ input, signal }) => runCall(input, signal)),
      interruptCall: fromPromise(async ({ input: { browser, lane, tab, call, personHasTabs } }) => {
        const { cdp, scripts } = browsers.named(browser);
        if (call.kind === 'script') return scripts.interrupt(lane, call, !personHasTabs);
        const request = { tab: tab ?? '', tool: call.tool, personHasTab: !!personHasTabs };
        const notices = (await cdp.attempt('stopPageTool', request)) ?? [];
        const what = [`${call.tool} did not finish within ${call.timeoutSeconds} s`, ...notices].join('; ');
        return { fault: fault('DEADLINE', what, 'observe the page to see how far it came'), head: [], notices };
      }),
      inspectTab: fromPromise(async ({ input: { browser, lane, tab = '', call, outcome } }) => {
        // A page tool's own report already covers the tab.
        if (call.kind === 'page') return NOTHING_TO_REPORT;
        const failed = !!outcome && 'fault' in outcome;
        return browsers.named(browser).scripts.inspect({ lane, tab, checkWall: call.checkWall, failed });
      }),
      endLane: fromPromise(({ input }) => endLane(browsers.named(input.browser), input)),
    },
    actions: {
      observeLane({ self }, { browser, lane }) {
        let sent: Record<string, unknown> = {};
        self.on('*', (event) => machines.emit('call', event as CallEvent));
        self.subscribe({
          next(snapshot) {
            const policy = policyOf(snapshot as LaneSnapshot);
            if (Object.entries(policy).every(([key, value]) => sent[key] === value)) return;
            sent = { ...policy };
            browsers.named(browser).cdp.setPolicy(lane, policy);
          },
          // The supervisor's machine handles a lane that fails. Without this, XState would also throw the error.
          error() {},
        });
      },
      listTabs(_, { browser, lane, byUse, reply }) {
        const current = byUse.at(-1);
        if (!current) return reply.answer([]);
        const list = async () => (await browsers.named(browser).connected()).call('listTabs', lane);
        const marked = list().then((tabs) => tabs.map((info) => ({ ...info, current: info.tab === current })));
        settle(reply, marked);
      },
      closeTabs(_, { browser, tabs, reply }) {
        if (tabs.length === 0) return reply.answer();
        const close = async () => (await browsers.named(browser).connected()).call('closeTabs', tabs);
        settle(reply, close());
      },
      async runAside({ self }, { work, signal, started, reply }) {
        try {
          const result = { tab: work.tab ?? '', outcome: await runCall(work, signal), postCall: NOTHING_TO_REPORT };
          self.send({ type: 'aside.ended', started, result });
          reply.answer(result);
        } catch (error) {
          self.send({ type: 'aside.ended', started, fault: faultOf(error) });
          reply.refuse(faultOf(error));
        }
      },
      answerShow: (_, answer) => answerShow(dependencies, answer),
      rest: (_, { browser, lane }) => browsers.named(browser).scripts.rest(lane).catch(ignoreLost).catch(logError),
      endScripts: (_, { browser, lane }) => browsers.named(browser).scripts.end(lane).catch(logError),
    },
  });
}

/** Ends a lane's script host, and closes its tabs and its browser context. It rejects if they may still be there. */
export async function endLane(browser: BrowserHandle, { lane, resources }: EndingLane): Promise<void> {
  const { cdp, source } = browser;
  const hasResources = !!resources.context || Object.keys(resources.targets).length > 0;
  const close = async () => {
    if (hasResources) await browser.connected();
    await cdp.call('endLane', lane);
    cdp.setPolicy(lane, undefined);
  };
  await browser.scripts.end(lane);
  try {
    // If the connection is lost meanwhile, the tabs are still there, so the next connection closes them.
    await close().catch((error) => ignoreLost(error) ?? close());
  } catch (error) {
    if (!hasResources || capabilitiesOf(source).launched) cdp.setPolicy(lane, undefined);
    else closeOnceReachable(cdp, close);
    throw error;
  }
}

/** A borrowed browser may come back. The lane's policy stays until then, so its tabs are found again and guarded. */
function closeOnceReachable(cdp: Cdp, close: () => Promise<void>): void {
  const unsubscribe = cdp.on('event', ({ type }) => {
    if (type === 'connected') close().then(unsubscribe, ignoreLost).catch(logError);
  });
}
