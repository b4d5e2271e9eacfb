import { parseSettings, settingVariables, sourcesOf, type Variables } from '../../core/settings.ts';
import { quote } from '../../core/text.ts';
import type { Inheritance } from '../../machines/supervisor-context.ts';
import type { Paths } from '../paths.ts';
import { endProcess } from '../processes/processes.ts';
import { straysOf } from '../processes/strays.ts';
import { EventLog } from './event-log.ts';
import { ProcessRegistry } from './process-registry.ts';
import { Store } from './store.ts';

/** Reads what the folder's last supervisor left, for the one that is starting with `variables`. */
export function openRecords(paths: Paths, variables: Variables) {
  const log = new EventLog(paths);
  const store = new Store(paths).on('warning', (warning) => log.noteFault('warning', warning));
  const [registry, last, processRegistry] = [
    store.open('lanes.json'),
    store.open('last-stop.json'),
    new ProcessRegistry(store),
  ];
  const survivors = processRegistry.survivors();
  // A Chrome that is adopted keeps the settings that it was started with, whichever client starts this supervisor.
  const chosen = survivors?.settings ?? settingVariables(variables);
  const settings = parseSettings(chosen);
  if (!survivors) processRegistry.record({ settings: chosen, displayFacts: undefined });
  // A viewer's window would wait for ever for the supervisor that opened it.
  if (processRegistry.read().chrome)
    for (const stray of straysOf(paths)) if (stray.name === 'viewer') void endProcess(stray);

  const sources = sourcesOf(settings);
  const lanes = registry?.lanes.filter(({ browser }) => sources.has(browser)) ?? [];
  const withoutBrowser = registry?.lanes.filter((lane) => !lanes.includes(lane)) ?? [];
  const ended = (registry?.ended ?? []).concat(
    withoutBrowser.map(({ lane, browser }) => [lane, `its browser ${quote(browser)} is no longer in PILLION_BROWSERS`]),
  );
  const whyUnknown = store.wasSetAside('lanes.json')
    ? 'the record of the lanes was damaged and has been set aside; their tabs, if any are left, are in "orphan"'
    : undefined;
  log.note({ event: 'start', pid: process.pid, lanes: lanes.length, adopts: survivors?.chrome.pid });
  const lastStop = last && { why: last.why, at: last.at };
  const inheritance: Inheritance = { lanes, ended, survivors, whyUnknown };
  return { store, log, processRegistry, settings, lastTab: registry?.lastTab, lastStop, inheritance };
}
