import { faultText } from '../../core/fault.ts';
import { defineTool } from '../define-tool.ts';

export const browserStatus = defineTool({
  name: 'browserStatus',
  description: "The browser's state, and counts of lanes, tabs and wedged tabs. Starts nothing.",
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: {},
  async run(_, { system }) {
    system.checkClock();
    const wedged = await system.countWedged();
    const { browser, browsers, onScreen, claims, lanes, tabs } = system.overview();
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
      profile: system.settings.PILLION_BROWSER === 'own' ? system.paths.profile : null,
      locked: system.lock.closed,
      lastStop: system.lastStop,
      warnings: system.warnings.length > 0 ? system.warnings.map(faultText) : undefined,
    });
  },
});
