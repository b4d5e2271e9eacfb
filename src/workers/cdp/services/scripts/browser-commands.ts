import { ORPHAN } from '../../../../core/tabs.ts';
import type { Session } from '../../connection/session.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { BrowserDialogs } from '../browser-dialogs/browser-dialogs.ts';
import type { Downloads } from '../downloads/downloads.ts';
import type { Lane } from '../lanes/lane.ts';
import type { Recorder } from '../logs/recorder.ts';
import type { Walls } from '../walls/walls.ts';
import type { FocusLock } from '../windows/focus-lock.ts';

export interface ViewDependencies {
  browserTarget: BrowserTarget;
  tabs: Tabs;
  focusLock: FocusLock;
  dialogs: BrowserDialogs;
  downloads: Downloads;
  recorder: Recorder;
  walls: Walls;
}

/** What answering a command may do to the script's view of the browser. */
interface ViewSessions {
  showAll(): Promise<void>;
  show(tab: Tab): Promise<void>;
  attach(tab: Tab, targetId: string, parent: string | undefined): Promise<Session>;
  attachToBrowser(): string;
  detach(sessionId: string): Promise<void>;
}

interface BrowserCommand {
  method: string;
  params: Record<string, unknown>;
  sessionId?: string;
  /** The tab on whose session the command came, if any. */
  tab?: Tab;
}

/** These domains reach the whole browser, even from a tab's session. */
const BROWSER_WIDE = /^(Browser|Target|Storage|SystemInfo|Tracing|Tethering|Extensions|PWA|Cast|Memory)\./;
const ANSWERED_HERE = ['Page.bringToFront', 'Emulation.setFocusEmulationEnabled'];
/** In the profile, these would sign the person and every other lane out of everything. */
const CLEARS_CONTEXT = ['Network.clearBrowserCookies', 'Network.clearBrowserCache', 'Storage.clearCookies'];

/** Whether a script's command affects only its own tab, so that Chrome can be given it as it is. */
export function staysInTab(method: string, lane: Lane): boolean {
  if (method === 'Target.setAutoAttach') return true;
  if (CLEARS_CONTEXT.includes(method) && sharesProfile(lane)) return false;
  return !BROWSER_WIDE.test(method) && !ANSWERED_HERE.includes(method);
}

/** A guarded lane has a browser context of its own, but what it does to its logins is done to the profile's too. */
function sharesProfile({ context }: Lane): boolean {
  return !context || context.options.seeded;
}

/** Answers a command for the whole browser as if the browser held only this lane. What is not listed here is refused. */
export async function answerBrowserCommand(
  { method, params, sessionId, tab }: BrowserCommand,
  view: ViewSessions,
  lane: Lane,
  { browserTarget, tabs, downloads }: ViewDependencies,
): Promise<object> {
  const pass = (extra: object = {}) => browserTarget.relay(method, { ...params, ...extra });
  const passInContext = async () => pass({ browserContextId: await lane.contextId() });
  const ownTab = () => {
    const found = params.targetId === undefined ? tab : tabs.withFrame(String(params.targetId));
    if (found?.lane !== lane.id) throw new Error('No target with given id found');
    return found;
  };

  switch (method) {
    case 'Browser.getVersion':
      return pass();
    case 'Target.setAutoAttach':
      if (sessionId === undefined) await view.showAll();
      return {};
    case 'Target.attachToBrowserTarget':
      return { sessionId: view.attachToBrowser() };
    case 'Target.attachToTarget':
      return { sessionId: (await view.attach(ownTab(), String(params.targetId), sessionId)).id };
    case 'Target.detachFromTarget':
      await view.detach(String(params.sessionId));
      return {};
    case 'Target.getTargets': {
      const all = await browserTarget.targets();
      return { targetInfos: all.filter((info) => lane.tabs().some(({ targetId }) => targetId === info.targetId)) };
    }
    case 'Target.getTargetInfo':
    case 'Browser.getWindowForTarget':
      return tab || params.targetId ? pass({ targetId: ownTab().targetId }) : {};
    case 'Target.createTarget': {
      if (lane.id === ORPHAN)
        throw new Error('[REFUSED] "orphan" only holds tabs that a person opened -- call openLane');
      const opened = await lane.openTab();
      await view.show(opened);
      return { targetId: opened.targetId };
    }
    case 'Target.closeTarget':
      await tabs.close([ownTab()]);
      return { success: true };
    case 'Storage.getCookies':
    case 'Storage.setCookies':
      return passInContext();
    case 'Storage.clearCookies':
    case 'Browser.grantPermissions':
    case 'Browser.resetPermissions':
    case 'Network.clearBrowserCookies':
    case 'Network.clearBrowserCache':
      if (CLEARS_CONTEXT.includes(method) ? !sharesProfile(lane) : lane.context) return passInContext();
      throw new Error(`[REFUSED] ${method} would change the profile that all lanes share -- use an isolated lane`);
    case 'Browser.cancelDownload':
      if (downloads.laneOf(String(params.guid)) !== lane.id) break;
      return passInContext();
    // These would change a window that other lanes and the person share. Pillion emulates the tab's focus by itself.
    case 'Browser.setWindowBounds':
    case 'Page.bringToFront':
    case 'Emulation.setFocusEmulationEnabled':
      return {};
  }
  throw new Error(
    `[REFUSED] ${method} reaches past this lane -- use the lane's own pages, or openLane for another cookie jar`,
  );
}
