import { engines } from '../../../package.json';
import { built, type Paths } from '../../actors/paths.ts';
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

/** How to register this install with MCP clients. Paths are absolute, since a client may not have the shell's PATH. */
function registration(): string {
  const server = { command: process.execPath, args: [built('pillion.js'), 'serve'] };
  const line = [server.command, ...server.args].map(shellWord).join(' ');
  const ways = {
    'Claude Code': `claude mcp add --scope user pillion -- ${line}`,
    'Claude Code, with the skill, for one session': `claude --plugin-dir ${shellWord(built('..'))}`,
    Codex: `codex mcp add pillion -- ${line}`,
    'Cursor (~/.cursor/mcp.json), Gemini CLI (~/.gemini/settings.json), Claude Desktop (claude_desktop_config.json)':
      JSON.stringify({ mcpServers: { pillion: server } }),
    'VS Code (.vscode/mcp.json)': JSON.stringify({ servers: { pillion: { type: 'stdio', ...server } } }),
  };
  const head = "To register it with a client (put any PILLION_ variables in the client's own settings too):";
  return [head, ...Object.entries(ways).map(([client, how]) => `\n  ${client}\n    ${how}`)].join('\n');
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : platform.shellQuote(word);
}
