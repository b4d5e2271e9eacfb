import type { CdpCommands, CdpParams, CdpResult } from '../../core/cdp-api.ts';
import type { Browser } from './browser.ts';
import { withoutPasswords } from './services/redaction/redact.ts';
import { bringForward } from './services/windows/bring-forward.ts';

export type BrowserCommand = Exclude<keyof CdpCommands, 'connect' | 'closeBrowser' | 'browserVersion'>;

/** What the worker does for each request that needs a connected browser. */
export const commands: {
  [Name in BrowserCommand]: (browser: Browser, params: CdpParams<Name>) => CdpResult<Name> | Promise<CdpResult<Name>>;
} = {
  async listTabs({ tabs }, lane) {
    const infos = await tabs.describe(tabs.of(lane));
    return infos.map(({ tab, url, title }) => ({ tab, url: withoutPasswords(url), title: withoutPasswords(title) }));
  },
  closeTabs: ({ tabs }, ids) => tabs.close(ids.flatMap((id) => tabs.find(id) ?? [])),
  endLane: (browser, lane) => browser.endLane(lane),
  async presentTab(browser, request) {
    const tab = await browser.tab(request);
    browser.lanes.get(request.lane)?.pages.handOver(tab);
    // A real window waits for `raiseWindow`, so that a handoff that fails leaves none behind.
    if (!browser.windowHider) await bringForward(browser, tab.targetId);
    return tab.id;
  },
  raiseWindow({ windowHider, recorder }, { token, lane, tab }) {
    // The person can use a real window without opening the viewer.
    recorder.pause(token, lane);
    return windowHider?.raise(token, lane, tab);
  },
  lowerWindow({ windowHider, recorder }, token) {
    recorder.resume(token);
    return windowHider?.lower(token);
  },
  pauseCapture: ({ recorder }, { lane, paused }) => (paused ? recorder.pause(lane, lane) : recorder.resume(lane)),
  personChanges: ({ lanes }, lane) => lanes.get(lane)?.pages.personChanges?.(),
  approve: (browser, request) => browser.lane(request).approvals.grant(request.confirmation),
  openTab: async (browser, request) => (await browser.lane(request).openTab()).id,
  runPageTool: (browser, request) =>
    browser.lane(request).pages.run(browser.tabs.get(request.tab ?? ''), request.call, request.secrets),
  async abortPageTool({ lanes, tabs }, { lane, free }) {
    lanes.get(lane)?.pages.abort();
    const tab = tabs.find(free ?? '');
    return tab && !tab.dialog ? tab.free() : [];
  },
  prepareScript: async (browser, request) => browser.lane(request).scripting.prepare(await browser.tab(request)),
  cutOffScript: ({ lanes }, { lane, freeTabs }) => lanes.get(lane)?.scripting.cutOff(freeTabs),
  inspectTab: ({ lanes }, inspection) =>
    lanes.get(inspection.lane)?.scripting.inspect(inspection) ?? { wallChecked: false, downloads: [], notices: [] },
  rest({ tabs, lanes }, lane) {
    for (const tab of tabs.of(lane)) tab.drive(false);
    return { customised: lanes.get(lane)?.scripting.view?.customised ?? false };
  },
  async countWedged({ tabs }, lanes) {
    const asked = lanes?.flatMap((lane) => tabs.of(lane)) ?? tabs.all();
    const answers = await Promise.all(asked.map((tab) => tab.responsive()));
    return answers.filter((answered) => !answered).length;
  },
  flushCookies: ({ cookies }) => cookies.flush(),
};
