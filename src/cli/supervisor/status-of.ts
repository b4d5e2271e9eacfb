import type { System } from '../../actors/system.ts';
import { faultText } from '../../core/fault.ts';
import type { Status } from '../../core/relay/greeting.ts';

export function statusOf(system: System): Status {
  system.checkClock();
  const { supervisor, browser, onScreen, claims, tabs, lanes, states, chrome } = system.overview();
  const display = system.display();
  return {
    supervisor,
    browser,
    display: display.kind,
    displayWhy: display.why,
    presenter: system.presenter.kind,
    onScreen,
    claims,
    tabs,
    lanes: lanes.map(({ lane, label, tabs, handoff, states }) => ({
      lane,
      label,
      tabs: tabs.length,
      handoff: handoff.state,
      states,
    })),
    states,
    warnings: system.warnings.map(faultText),
    pids: { supervisor: process.pid, chrome: chrome?.pid ?? null, display: display.pid ?? null },
  };
}
