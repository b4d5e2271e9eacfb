import { faultText } from '../../core/fault.ts';
import { onlyLooks } from '../../core/tools/call-traits.ts';
import { defineTool } from '../define-tool.ts';

export const browserStatus = defineTool({
  name: 'browserStatus',
  description: "The browser's state, and counts of lanes, tabs and wedged tabs. Starts nothing.",
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: {},
  traits: onlyLooks,
  diagnoses: true,
  async run(_, { machines, deadline, settings, rules: { tenant } }) {
    const status = await machines.ask({ type: 'status', tenant: tenant?.id }, deadline.signal);
    const { browsers, display, warnings } = status;
    return JSON.stringify({
      browser: status.browser,
      browsers: browsers.length > 1 ? Object.fromEntries(browsers.map(({ name, state }) => [name, state])) : undefined,
      display: display.kind,
      displayWhy: display.why,
      presenter: status.presenter,
      onScreen: status.onScreen,
      claims: status.claims,
      lanes: status.lanes.length,
      tabs: status.tabs,
      wedged: status.wedged,
      profile: status.profile ?? null,
      tenant: tenant?.id,
      downloads: tenant && `${settings.PILLION_PUBLIC_URL ?? '/'}downloads/`,
      locked: status.locked,
      lastStop: status.lastStop,
      warnings: warnings.length > 0 ? warnings.map(faultText) : undefined,
    });
  },
});
