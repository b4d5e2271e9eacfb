import { engines } from '../../../package.json';
import type { Paths } from '../../actors/paths.ts';
import { Keyring } from '../../actors/secrets/keyring.ts';
import { faultOf } from '../../core/fault.ts';
import { count } from '../../core/text.ts';
import { howToInstall, platform } from '../../platform/index.ts';
import { checkBrowsers } from '../doctor/check-browsers.ts';
import { checkPresenter } from '../doctor/check-presenter.ts';
import { checkSettings } from '../doctor/check-settings.ts';
import { checkState } from '../doctor/check-state.ts';
import { checkSupervisor } from '../doctor/check-supervisor.ts';
import { type Finding, findingText, ok, problem, warning } from '../doctor/finding.ts';
import { registration } from '../doctor/registration.ts';
import { interruption } from '../interruption.ts';

export async function run(): Promise<never> {
  const exitCode = await runChecks();
  // The socket to a supervisor that does not answer would keep this process alive, so it exits explicitly.
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(exitCode);
}

async function runChecks(): Promise<number> {
  const signal = interruption();
  const { settings, findings: aboutSettings } = checkSettings(process.env);
  const { paths, findings: aboutState } = checkState(settings);
  const checks: (() => Finding[] | Promise<Finding[]>)[] = [
    () => [checkNode(), ...aboutSettings],
    () => checkBrowsers(settings, signal),
    () => checkPresenter(settings),
    () => (paths ? checkKeyring(paths) : []),
    () => aboutState,
    () => (paths ? checkSupervisor(paths, signal) : []),
  ];

  let problems = 0;
  for (const check of checks) {
    const findings = await check();
    if (signal.aborted) return 1;
    for (const finding of findings) console.log(findingText(finding));
    problems += findings.filter(({ level }) => level === 'FAIL').length;
  }
  if (!problems) console.log(`\n${registration()}`);
  console.log(problems ? `\n${count(problems, 'problem')} would stop Pillion from working.` : '\nPillion is ready.');
  return problems ? 1 : 0;
}

function checkNode(): Finding {
  const [version, least] = [process.versions.node, engines.node.replace('>=', '')];
  return version.localeCompare(least, 'en', { numeric: true }) >= 0
    ? ok('node', `${version}, at ${process.execPath}`)
    : problem('node', `${version} is too old`, `install Node ${least} or later`);
}

/** Only secrets need a keyring, so a missing one is a warning. */
async function checkKeyring(paths: Paths): Promise<Finding[]> {
  try {
    await new Keyring(paths, platform.findDesktop()).probe();
    return [ok('keyring', 'answers, so `pillion secret set` can store secrets')];
  } catch (error) {
    const fix = platform.usesDBus ? `${howToInstall('keyring')} and sign in to a desktop` : 'unlock it';
    return [warning('keyring', faultOf(error).what, `for secrets, ${fix}, or set PILLION_SECRET_<NAME> instead`)];
  }
}
