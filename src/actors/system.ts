import { randomBytes } from 'node:crypto';
import { capabilitiesOf } from '../core/browser/capabilities.ts';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import type { LoginKey } from '../core/logins/login-file.ts';
import type { SupervisorStatus } from '../core/overview.ts';
import { sourcesOf, type Variables } from '../core/settings.ts';
import { displayOf } from './borrowed/locate.ts';
import { Browsers } from './browsers.ts';
import { tabCounter } from './cdp.ts';
import { Chrome } from './chrome.ts';
import { chooseDisplay } from './display/choose.ts';
import { Display } from './display/display.ts';
import { provideSupervisor } from './effects/supervisor.ts';
import { Heartbeat } from './heartbeat.ts';
import { Machines } from './machines.ts';
import type { Paths } from './paths.ts';
import { Presenter } from './presenter.ts';
import { RecentTransitions } from './recent-transitions.ts';
import { LaneRegistry } from './records/lane-registry.ts';
import { lockedFrom } from './records/read-only-lock.ts';
import { openRecords } from './records/records.ts';
import { Secrets } from './secrets/secrets.ts';

export type System = ReturnType<typeof startSystem>;

/** Builds the parts of a supervisor, connects them, and starts its machines. Each part names the few others it needs. */
export function startSystem(
  paths: Paths,
  variables: Variables,
  viewerUrl: (token: string) => Promise<string>,
  loginKeys: LoginKey[] = [],
) {
  const { store, log, settings, processRegistry, lastTab, lastStop, inheritance } = openRecords(paths, variables);
  const sources = sourcesOf(settings);
  const tabIds = tabCounter(lastTab);
  const machines = new Machines();
  const browsers = new Browsers(sources, paths, tabIds, machines);
  const registry = new LaneRegistry(store, machines, tabIds);
  const heartbeat = new Heartbeat();
  const presenter = new Presenter({ paths, settings, viewerUrl });
  const secrets = new Secrets(paths, process.env, () => presenter.desktop);
  // A hosted server's profile holds no login, and the server must go on starting without a desktop.
  const mayUseKeyring = loginKeys.length === 0;
  const chrome = new Chrome({ paths, settings, processRegistry, cdp: browsers.named(MAIN_BROWSER).cdp, mayUseKeyring });
  const display = new Display({ paths, settings, processRegistry });
  const recentTransitions = new RecentTransitions();
  /** The token of the control room, which is valid for as long as this supervisor runs. */
  const watchToken = randomBytes(24).toString('base64url');

  machines.on('inspection', (event) => {
    log.noteTransition(event);
    recentTransitions.note(event);
  });
  for (const { cdp } of browsers.all)
    cdp.on('event', (event) => event.type === 'code.typed' && secrets.maskCode(event.code));
  heartbeat.on('beat', () => {
    machines.checkClock();
    registry.save(true);
    log.trimOutputs();
  });

  const parts = { paths, settings, machines, browsers, heartbeat, presenter, secrets, watchToken, status };
  /** Resolves with the reason once all that the supervisor started has ended, or has been left to a newer one. */
  const stopped = machines
    .run(provideSupervisor({ ...parts, registry, processRegistry, chrome, display, loginKeys }), {
      sources,
      chromeFlags: settings.PILLION_CHROME_ARGS,
      maxLanes: settings.PILLION_MAX_LANES,
      maxTabs: settings.PILLION_MAX_TABS,
      handoffTimeoutMs: settings.PILLION_HANDOFF_TIMEOUT * 1000,
      idleStopMs: settings.PILLION_IDLE_STOP * 1000,
      now: () => Date.now(),
    })
    .then(cleanUp);
  machines.send({ type: 'inherit', ...inheritance });
  readLock();
  return { ...parts, screen: display.screen, recentTransitions, readLock, stopped };

  function readLock(): void {
    machines.send({ type: 'lock.changed', lockedFrom: lockedFrom(paths) });
  }

  function status(tenant?: string): SupervisorStatus {
    const overview = machines.overview(tenant);
    const { launched } = capabilitiesOf(settings.PILLION_BROWSER);
    return {
      ...overview,
      display:
        overview.display ?? (launched ? chooseDisplay(settings.PILLION_DISPLAY) : displayOf(settings.PILLION_BROWSER)),
      presenter: presenter.kind,
      profile: launched && !tenant ? paths.profile : undefined,
      lastStop,
      warnings: tenant ? [] : store.warnings,
    };
  }

  async function cleanUp(why: string): Promise<string> {
    const retired = machines.snapshot.hasTag('retired');
    registry.save(true);
    // The machine has closed these already, unless it failed or found what a killed supervisor left.
    await Promise.all([presenter.dismissAll(), retired || chrome.close().finally(() => display.stop())]);
    if (!retired) store.keep('last-stop.json', { version: 1, why, at: new Date().toISOString() });
    await log.close();
    return why;
  }
}
