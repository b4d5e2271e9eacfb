import type { Step } from '../../../core/steps/definitions.ts';
import { ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import type { Page } from '../page/page.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';

type Emulation = NonNullable<Page['emulation']>;

const PHONE = { width: 390, height: 844 };

/** Emulates a device in one tab. Settings that the step leaves out stay as they were. */
export async function emulateStep({ scope: { page } }: StepEffects, step: Step): Promise<void> {
  const { tab, emulation: known } = page;
  const { session } = tab;
  const emulation = { ...known, ...step };
  const { mobile: enabled = false } = emulation;
  if (enabled !== !!known?.mobile)
    await tab.interruptible(session.send('Emulation.setTouchEmulationEnabled', { enabled }));
  page.emulation = emulation;
  const applyToFrame = (each: Session) => setEnvironment(each, page.emulation ?? {}).catch(ignoreClosed);
  if (!known) tab.events.on('sessionAttached', (each) => each.isWorker || applyToFrame(each));

  const work = tab
    .frameSessions()
    .map((each) => (each === session ? setEnvironment(each, emulation) : applyToFrame(each)));
  if ((step.width ?? step.height ?? step.mobile) !== undefined) work.push(setScreen(session, emulation));
  await tab.interruptible(Promise.all(work));
}

function setScreen(session: Session, { width = 0, height = 0, mobile = false }: Emulation): Promise<unknown> {
  if (!width && !height && !mobile) return session.send('Emulation.clearDeviceMetricsOverride');
  const size = mobile ? { width: width || PHONE.width, height: height || PHONE.height } : { width, height };
  return session.send('Emulation.setDeviceMetricsOverride', { ...size, mobile, deviceScaleFactor: 0 });
}

/** These are settings of each process, so a cross-site frame needs them too. */
function setEnvironment(session: Session, { colorScheme: value, offline }: Emulation): Promise<unknown> {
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
