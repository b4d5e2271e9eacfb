import { secretsIn } from '../../core/secrets/secret.ts';
import { parseSettings, type Settings, type Variables } from '../../core/settings.ts';
import { type Finding, ok, problemFrom, warning } from './finding.ts';

/** The state folder, secrets, and what only hosted mode reads. */
const READ_ELSEWHERE = /^PILLION_(STATE|SECRET_.+|API_KEYS|ADDRESS_RATE|KEY_(RATE|LANES|TABS)|CONNECTION_IDLE)$/;

/** Names every bad variable, not just the first. The other checks go on with the good ones. */
export function checkSettings(variables: Variables): { settings: Settings; findings: Finding[] } {
  const given = Object.keys(variables).filter((name) => name.startsWith('PILLION_') && variables[name]?.trim());
  const good: Variables = {};
  const findings: Finding[] = [];
  for (const name of given.toSorted()) {
    try {
      secretsIn({ [name]: variables[name], [`${name}_ORIGIN`]: variables[`${name}_ORIGIN`] });
      if (READ_ELSEWHERE.test(name) || name in parseSettings({ [name]: variables[name] })) good[name] = variables[name];
      else findings.push(warning('settings', `${name} is ignored`, 'check its spelling in docs/configuration.md'));
    } catch (error) {
      findings.push(problemFrom('settings', error));
    }
  }
  // Names alone: people paste this report, and a value may hold a secret.
  const names = Object.keys(good).join(', ');
  if (names || findings.length === 0)
    findings.unshift(ok('settings', names ? `set: ${names}` : 'all at their defaults'));
  return { settings: parseSettings(good), findings };
}
