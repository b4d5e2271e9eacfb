import type { System } from '../actors/system.ts';
import type { Tenant } from '../core/guards/rules.ts';
import type { Overview } from '../machines/overview.ts';

/** The system as a client may know it. For a key of a hosted server, the other keys' lanes do not exist. */
export function overviewFor(system: System, tenant: Tenant | undefined): Overview {
  const overview = system.overview();
  if (!tenant) return overview;
  const lanes = overview.lanes.filter((lane) => lane.tenant === tenant.id);
  const claims = lanes.filter(({ handoff }) => handoff.open).length;
  return { ...overview, lanes, claims, onScreen: claims > 0, tabs: lanes.flatMap(({ tabs }) => tabs).length };
}
