import { count } from '../../core/text.ts';
import { checkBorrowed } from '../doctor/check-borrowed.ts';
import { checkBrowser } from '../doctor/check-browser.ts';
import { checkKeyring } from '../doctor/check-keyring.ts';
import { checkNode } from '../doctor/check-node.ts';
import { checkPresenter } from '../doctor/check-presenter.ts';
import { checkSettings } from '../doctor/check-settings.ts';
import { checkState } from '../doctor/check-state.ts';
import { checkSupervisor } from '../doctor/check-supervisor.ts';
import { type Finding, findingText } from '../doctor/finding.ts';
import { registration } from '../doctor/registration.ts';
import { interruption } from '../interruption.ts';

export async function run(): Promise<never> {
  const exitCode = await examine();
  // A supervisor that does not answer would hold this process open by its socket.
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(exitCode);
}

async function examine(): Promise<number> {
  const signal = interruption();
  const { settings, findings: aboutSettings } = checkSettings(process.env);
  const { paths, findings: aboutState } = checkState(settings);
  const checks: (() => Finding[] | Promise<Finding[]>)[] = [
    () => [checkNode(), ...aboutSettings],
    () => (settings.PILLION_BROWSER === 'own' ? checkBrowser(settings, signal) : []),
    () => checkBorrowed(settings),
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
