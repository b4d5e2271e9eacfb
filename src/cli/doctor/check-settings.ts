import { checkVariable } from '../../actors/paths.ts';
import { secretsIn } from '../../core/secrets/secret.ts';
import { parseSettings, type Settings, type Variables } from '../../core/settings.ts';
import { type Finding, ok, problemFrom, warning } from './finding.ts';

/** The valid variables that `parseSettings` does not read: the state folder, secrets, and the hosted server's. */
const READ_ELSEWHERE =
  /^PILLION_(STATE|SECRET_.+|(API|RETIRED)_KEYS|ADDRESS_RATE|KEY_(RATE|LANES|TABS)|CONNECTION_IDLE)$/;

/** Reports every bad variable, not just the first, and returns the good ones' settings for the other checks. */
export function checkSettings(variables: Variables): { settings: Settings; findings: Finding[] } {
  const given = Object.keys(variables).filter((name) => name.startsWith('PILLION_') && variables[name]?.trim());
  const good: Variables = {};
  const findings: Finding[] = [];
  for (const name of given.toSorted()) {
    try {
      checkVariable(name, variables[name]);
      secretsIn({ [name]: variables[name], [`${name}_ORIGIN`]: variables[`${name}_ORIGIN`] });
      if (READ_ELSEWHERE.test(name) || name in parseSettings({ [name]: variables[name] })) good[name] = variables[name];
      else findings.push(warning('settings', `${name} is ignored`, 'check its spelling in docs/configuration.md'));
    } catch (error) {
      findings.push(problemFrom('settings', error));
    }
  }
  // Only the names are printed, because people share this report and a value may contain a secret.
  const names = Object.keys(good).join(', ');
  if (names || findings.length === 0)
    findings.unshift(ok('settings', names ? `set: ${names}` : 'all at their defaults'));
  return { settings: parseSettings(good), findings };
}
