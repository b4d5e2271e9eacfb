import { faultText } from '../../core/fault.ts';
import { defineTool } from '../define-tool.ts';
import { overviewFor } from '../overview-for.ts';

export const browserStatus = defineTool({
  name: 'browserStatus',
  description: "The browser's state, and counts of lanes, tabs and wedged tabs. Starts nothing.",
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: {},
  async run(_, { system, rules: { tenant } }) {
    system.checkClock();
    const wedged = await system.countWedged(tenant && overviewFor(system, tenant).lanes.map(({ lane }) => lane));
    const { browser, browsers, onScreen, claims, lanes, tabs } = overviewFor(system, tenant);
    const { kind, why } = system.display();
    return JSON.stringify({
      browser,
      browsers: browsers.length > 1 ? Object.fromEntries(browsers.map(({ name, state }) => [name, state])) : undefined,
      display: kind,
      displayWhy: why,
      presenter: system.presenter.kind,
      onScreen,
      claims,
      lanes: lanes.length,
      tabs,
      wedged,
      profile: system.settings.PILLION_BROWSER === 'own' && !tenant ? system.paths.profile : null,
      tenant: tenant?.id,
      downloads: tenant && `${system.settings.PILLION_PUBLIC_URL ?? '/'}downloads/`,
      locked: system.lock.closed,
      lastStop: system.lastStop,
      warnings: system.warnings.length > 0 && !tenant ? system.warnings.map(faultText) : undefined,
    });
  },
});
