import type { Step } from '../../../core/steps/definitions.ts';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type { Session } from '../connection/session.ts';
import type { CallScope } from '../page/call-scope.ts';
import { forEverySession, sessionsUnder } from '../page/settling/sessions.ts';
import type { Tab } from '../targets/tab.ts';

type Emulation = Pick<Step, 'width' | 'height' | 'mobile' | 'colorScheme' | 'offline'>;

const PHONE = { width: 390, height: 844 };
const emulations = new WeakMap<Tab, Emulation>();

/** Changes what one tab takes its device to be. What the step leaves out stays as it was. */
export async function emulate(scope: CallScope, step: Step): Promise<void> {
  const { tab, guard } = scope.page;
  const { session } = tab;
  const known = emulations.get(tab);
  const emulation = { ...known, ...step };
  const { mobile: enabled = false } = emulation;
  if (enabled !== !!known?.mobile) await guard(session.send('Emulation.setTouchEmulationEnabled', { enabled }));
  emulations.set(tab, emulation);
  if (!known) forEverySession(scope, (each) => setSurroundings(each, emulations.get(tab) ?? {}).catch(alreadyGone));

  const work = sessionsUnder(session).map((each) =>
    setSurroundings(each, emulation).catch(each === session ? undefined : alreadyGone),
  );
  if ((step.width ?? step.height ?? step.mobile) !== undefined) work.push(setScreen(session, emulation));
  await guard(Promise.all(work));
}

function setScreen(session: Session, { width = 0, height = 0, mobile = false }: Emulation): Promise<unknown> {
  if (!width && !height && !mobile) return session.send('Emulation.clearDeviceMetricsOverride');
  const size = mobile ? { width: width || PHONE.width, height: height || PHONE.height } : { width, height };
  return session.send('Emulation.setDeviceMetricsOverride', { ...size, mobile, deviceScaleFactor: 0 });
}

/** These are settings of each process, so a cross-site frame needs them too. */
function setSurroundings(session: Session, { colorScheme: value, offline }: Emulation): Promise<unknown> {
  return Promise.all([
    value && session.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] }),
    offline !== undefined && setOffline(session, offline),
  ]);
}

/** One command stops the requests, and the other tells the page. */
function setOffline(session: Session, offline: boolean): Promise<unknown> {
  const state = { offline, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
  return Promise.all([
    session.send('Network.emulateNetworkConditionsByRule', {
      matchedNetworkConditions: offline ? [{ urlPattern: '', ...state }] : [],
      emulateOfflineServiceWorker: offline,
    }),
    session.send('Network.overrideNetworkState', state),
  ]);
}
