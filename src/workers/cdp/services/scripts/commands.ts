import { ORPHAN } from '../../../../core/tabs.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Lane } from '../lanes/lane.ts';
import type { View } from './view.ts';

interface Asked {
  view: View;
  method: string;
  params: Record<string, unknown>;
  sessionId?: string;
  /** The tab on whose session the command came, if any. */
  tab?: Tab;
}

/** Domains that reach the whole browser even from a tab's session. */
const BROWSER_WIDE = /^(Browser|Target|Storage|SystemInfo|Tracing|Tethering|Extensions|PWA|Cast|Memory)\./;
const ANSWERED_HERE = ['Page.bringToFront', 'Emulation.setFocusEmulationEnabled'];
/** These would sign the person, and every other lane, out of everything. */
const WIPES_THE_JAR = ['Network.clearBrowserCookies', 'Network.clearBrowserCache', 'Storage.clearCookies'];

const LASTING =
  /^(Fetch\.enable|Runtime\.addBinding|Network\.(setExtraHTTPHeaders|emulateNetwork)|Emulation\.set(DeviceMetrics|Geolocation|UserAgent|Timezone))/;

/** Whether a command sets up something that the caller expects to last. Playwright's own start-up does not. */
export function lasts(method: string, { source }: Record<string, unknown>): boolean {
  return LASTING.test(method) || (method === 'Page.addScriptToEvaluateOnNewDocument' && source !== '');
}

export function staysInTab(method: string, lane: Lane): boolean {
  if (method === 'Target.setAutoAttach') return true;
  if (WIPES_THE_JAR.includes(method) && !lane.jar) return false;
  return !BROWSER_WIDE.test(method) && !ANSWERED_HERE.includes(method);
}

/** Answers, for the lane alone, a command that is addressed to more than one tab. What is not listed is refused. */
export async function answerForBrowser(asked: Asked): Promise<object> {
  const { view, method, params, sessionId, tab } = asked;
  const { browser, lane } = view;
  const { root } = browser.connection;
  const pass = (extra: object = {}) =>
    new Promise<object>((resolve, reject) => {
      root.relay(method, { ...params, ...extra }, (refusal, result) =>
        refusal ? reject(new Error(refusal)) : resolve(result),
      );
    });

  switch (method) {
    case 'Browser.getVersion':
      return pass();
    case 'Target.setAutoAttach':
      if (sessionId === undefined) await view.showAll();
      return {};
    case 'Target.attachToBrowserTarget':
      return { sessionId: view.attachToBrowser() };
    case 'Target.attachToTarget':
      return { sessionId: (await view.attach(ownTab(asked), String(params.targetId), sessionId)).id };
    case 'Target.detachFromTarget':
      await view.detach(String(params.sessionId));
      return {};
    case 'Target.getTargets': {
      const { targetInfos } = await root.send('Target.getTargets');
      return {
        targetInfos: targetInfos.filter((info) => lane.tabs().some(({ targetId }) => targetId === info.targetId)),
      };
    }
    case 'Target.getTargetInfo':
    case 'Browser.getWindowForTarget':
      return tab || params.targetId ? pass({ targetId: ownTab(asked).targetId }) : {};
    case 'Target.createTarget': {
      if (lane.id === ORPHAN)
        throw new Error('[REFUSED] "orphan" only holds tabs that a person opened -- call openLane');
      const opened = await lane.openTab();
      await view.show(opened);
      return { targetId: opened.targetId };
    }
    case 'Target.closeTarget':
      await browser.tabs.close([ownTab(asked)]);
      return { success: true };
    case 'Storage.getCookies':
    case 'Storage.setCookies':
      return pass({ browserContextId: await lane.context() });
    case 'Storage.clearCookies':
    case 'Browser.grantPermissions':
    case 'Browser.resetPermissions':
    case 'Network.clearBrowserCookies':
    case 'Network.clearBrowserCache':
      if (lane.jar) return pass({ browserContextId: await lane.context() });
      throw new Error(`[REFUSED] ${method} would change the profile that all lanes share -- use an isolated lane`);
    case 'Browser.cancelDownload':
      if (browser.downloads.laneOf(String(params.guid)) !== lane.id) break;
      return pass({ browserContextId: await lane.context() });
    // The window is shared, and the person's view is theirs. The tab's own viewport and focus are emulated instead.
    case 'Browser.setWindowBounds':
    case 'Page.bringToFront':
    case 'Emulation.setFocusEmulationEnabled':
      return {};
  }
  throw new Error(
    `[REFUSED] ${method} reaches past this lane -- use the lane's own pages, or openLane for another cookie jar`,
  );
}

function ownTab({ view: { browser, lane }, params: { targetId }, tab }: Asked): Tab {
  const found = targetId === undefined ? tab : browser.tabs.withFrame(String(targetId));
  if (found?.lane !== lane.id) throw new Error('No target with given id found');
  return found;
}
