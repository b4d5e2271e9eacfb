import path from 'node:path';
import { checkVariable } from '../actors/paths.ts';
import type { Variables } from '../core/settings.ts';

/** This process's PILLION_ variables, with paths made absolute because the supervisor has another working folder. */
export function ownSettings(): Variables {
  const settings = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('PILLION_')));
  for (const [name, value] of Object.entries(settings)) checkVariable(name, value);
  for (const name of ['PILLION_CHROME', 'PILLION_VIEWER']) {
    const program = settings[name]?.trim();
    if (program && /^[^~].*[/\\]/.test(program)) settings[name] = path.resolve(program);
  }
  const profile = settings.PILLION_ATTACH_PROFILE?.trim();
  if (profile && !profile.startsWith('~')) settings.PILLION_ATTACH_PROFILE = path.resolve(profile);
  return settings;
}
