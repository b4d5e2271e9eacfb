import type { Outcome, PostCallReport } from '../../core/call.ts';
import { fault } from '../../core/fault.ts';
import type { TabId } from '../../core/tabs.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import type { Work } from '../../machines/lane-setup.ts';
import type { Services } from './services.ts';

// The stages of a lane's call. A script runs in the lane's host, and every other page tool in the CDP worker.

export const EMPTY_POST_CALL_REPORT: PostCallReport = { wallChecked: false, downloads: [], notices: [] };

export async function prepareCall(
  { scripts, cdp, secrets, needBrowser }: Services,
  { lane, jar, tab, call }: Work,
  signal: AbortSignal,
): Promise<TabId> {
  if (call.tool === 'script') scripts.host(lane);
  const steps = 'args' in call && 'steps' in call.args ? call.args.steps : [];
  await secrets.require(steps.flatMap(({ secret }) => secret ?? []));
  if (tab === undefined || !cdp.connected) await needBrowser(signal);
  signal.throwIfAborted();
  if (call.tool === 'script') return scripts.prepare({ lane, jar, tab }, signal);
  return tab ?? cdp.call('openTab', { lane, jar });
}

export function runCall({ scripts, cdp, secrets }: Services, { lane, jar, tab, call }: Work): Promise<Outcome> {
  if (call.tool === 'script') return scripts.run(lane, call);
  return cdp.call('runPageTool', { lane, jar, tab, call, secrets: secrets.known }, (call.timeoutSeconds + 10) * 1000);
}

export async function interruptCall(
  { scripts, cdp }: Services,
  { lane, tab, call, personHasTabs }: Work,
): Promise<Outcome> {
  if (call.tool === 'script') return scripts.interrupt(lane, call, !personHasTabs);
  const done = await cdp.call('abortPageTool', { lane, free: personHasTabs ? undefined : tab }).catch(alreadyGone);
  const what = [`${call.tool} did not finish within ${call.timeoutSeconds} s`, ...(done ?? [])].join('; ');
  return { fault: fault('DEADLINE', what, 'observe the page to see how far it came'), head: [] };
}

/** A page tool's report has looked at the tab already. */
export async function inspectTab(
  { scripts }: Services,
  { lane, tab = '', call, outcome }: Work,
): Promise<PostCallReport> {
  if (call.tool !== 'script') return EMPTY_POST_CALL_REPORT;
  return scripts.inspect({ lane, tab, checkWall: call.checkWall, failed: !!outcome && 'fault' in outcome });
}
