import type { CdpCommands, CdpParams, CdpResult, CdpStreams } from '../../core/cdp-api.ts';
import type { Channel } from '../../core/channel.ts';
import { ignoreCodes, logError } from '../../core/fault.ts';
import { ORPHAN } from '../../core/tabs.ts';
import type { Browser } from './browser.ts';
import { ignoreClosed } from './connection/errors.ts';
import { withoutPasswords } from './services/redaction/redact.ts';
import { watchWall } from './services/walls/watch.ts';
import { watchUserActivation } from './services/windows/watch-user-activation.ts';

export type BrowserCommand = Exclude<keyof CdpCommands, 'connect' | 'closeBrowser' | 'browserVersion'>;

/** What the worker does for each request that needs a connected browser. */
export const commands: {
  [Name in BrowserCommand]: (
    browser: Browser,
    params: CdpParams<Name>,
    signal: AbortSignal,
  ) => CdpResult<Name> | Promise<CdpResult<Name>>;
} = {
  async listTabs({ tabs }, lane) {
    const infos = await tabs.describe(tabs.of(lane));
    return infos.map(({ tab, url, title }) => ({ tab, url: withoutPasswords(url), title: withoutPasswords(title) }));
  },
  closeTabs: ({ tabs }, ids) => tabs.close(ids.flatMap((id) => tabs.find(id) ?? [])),
  async endLane({ scripts, lanes, dialogs, downloads, recorder }, lane) {
    await scripts.end(lane);
    await lanes.end(lane);
    dialogs.forget(lane);
    downloads.forget(lane);
    recorder.forget(lane);
  },
  async presentTab({ lanes, tools, windows, windowHider, focusLock }, request) {
    const tab = await lanes.tab(request);
    tools.handOver(lanes.get(request.lane), tab);
    // A real window waits for `raiseWindow`, so that a handoff that fails leaves none behind.
    if (windowHider) return tab.id;
    const waits = focusLock.excludes(tab.lane);
    const raised = focusLock.run(tab.lane, () => windows.bringToFront(tab.targetId));
    // The handoff need not wait for the person to leave the display, since a screencast shows a tab wherever it is.
    if (waits) raised.catch(ignoreCodes('PERSON_HAS_CONTROL')).catch(ignoreClosed);
    else await raised;
    return tab.id;
  },
  raiseWindow({ windowHider, recorder, dialogs }, { token, lane, tab }) {
    // The person can use a real window without opening the viewer.
    recorder.pause(token, lane);
    dialogs.allow(token, (each) => each.lane === lane || lane === ORPHAN);
    return windowHider?.raise(token, lane, tab) ?? true;
  },
  viewerInUse: ({ viewers }) => viewers.inUse,
  lowerWindow({ windowHider, recorder, dialogs }, token) {
    recorder.resume(token);
    dialogs.prevent(token);
    return windowHider?.lower(token);
  },
  async personChanges({ lanes, tools }, id) {
    const lane = lanes.find(id);
    // By the time that the agent hears of a login, every other lane can have it.
    const [changes] = await Promise.all([tools.personChanges(lane), lane?.context?.logins?.saveAll()]);
    return changes;
  },
  decide: ({ lanes }, { lane, id, decision }) => lanes.find(lane)?.approvals.decide(id, decision),
  takeDecisions({ lanes }, lane) {
    const approvals = lanes.find(lane)?.approvals;
    return { lines: approvals?.lines.takeOutcomes() ?? [], holding: !!approvals?.held };
  },
  openTab: async ({ lanes }, lane) => (await lanes.get(lane).openTab()).id,
  runPageTool: ({ lanes, tabs, tools }, request, signal) =>
    tools.run(lanes.get(request.lane), tabs.get(request.tab ?? ''), request.call, request.secrets, signal),
  stopPageTool({ tabs, tools }, { tab: id, tool, personHasTab }) {
    const tab = tabs.find(id);
    return tab ? tools.stop(tab, tool, personHasTab) : [];
  },
  prepareScript: async ({ lanes, scripts }, request) =>
    scripts.of(lanes.get(request.lane)).prepare(await lanes.tab(request)),
  cutOffScript: ({ scripts }, { lane, freeTabs }) => scripts.find(lane)?.cutOff(freeTabs),
  inspectTab: ({ scripts }, inspection) =>
    scripts.find(inspection.lane)?.inspect(inspection) ?? { wallChecked: false, downloads: [], notices: [] },
  rest({ tabs, scripts }, lane) {
    for (const tab of tabs.of(lane)) tab.setInUse(false);
    return { customised: scripts.find(lane)?.view?.customised ?? false };
  },
  async countWedged({ tabs }, lanes) {
    const asked = lanes?.flatMap((lane) => tabs.of(lane)) ?? tabs.all();
    const answers = await Promise.all(asked.map((tab) => tab.responsive()));
    return answers.filter((answered) => !answered).length;
  },
  flushCookies: ({ cookies }) => cookies.flush(),
  rewriteCookies: ({ cookies }) => cookies.rewrite(),
};

/** What the worker does for as long as a channel stays open. */
export const streams: {
  [Name in keyof CdpStreams]: (
    browser: Browser,
    params: CdpStreams[Name]['params'],
    channel: Channel<CdpStreams[Name]['down'], CdpStreams[Name]['up']>,
  ) => void;
} = {
  wall({ tabs, walls }, params, channel) {
    const tab = tabs.find(params.tab);
    if (tab?.lane === params.lane) watchWall(walls.of(tab), channel).catch(logError).finally(channel.close);
    else channel.close();
  },
  userActivation: ({ tabs }, { lane }, channel) => watchUserActivation(tabs, lane, channel),
  screencast: ({ viewers }, request, channel) => viewers.serve(request, channel),
};
