import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { run, SetupError, say } from './setup-run.mjs';

const PROGRAMS = {
  // The second package is Chrome's sandbox on kernels that give users no namespaces.
  browser: { name: 'Chrome or Chromium', packages: ['chromium', 'chromium-sandbox'] },
  display: { name: 'Xvnc and openbox', packages: ['tigervnc-standalone-server', 'openbox'] },
  tests: {
    name: 'sway and the other programs that only tests need',
    packages:
      'sway wayvnc wl-clipboard libnotify-bin dunst dbus-daemon x11-utils xdotool dbus-bin gnome-keyring xsettingsd caddy'.split(
        ' ',
      ),
    programs:
      'sway wayvnc wl-copy notify-send dunst dbus-daemon xwininfo xdotool dbus-send gnome-keyring-daemon xsettingsd caddy'.split(
        ' ',
      ),
  },
  firefox: { name: 'Firefox, in which tests open the viewer', packages: ['firefox-esr'] },
};
/** A bare server has no font, and a browser without one draws no text. */
const FONTS = 'fonts-liberation';

/** Installs the browser and the hidden display if permitted, and otherwise says how to. Only the browser is required. */
export async function installPrograms(findMissing, machine = thisMachine()) {
  const wanted = await findMissing();
  if (wanted.length === 0) return;
  const packaged = wanted.filter((program) => isPackaged(program, machine));
  const obstacle = packaged.length > 0 ? await installPackages(packaged, machine) : undefined;
  const missing = await findMissing();
  if (missing.length === 0) return;

  const advice = missing.map((program) => adviceOn(program, machine)).join('; ');
  const what = `${namesOf(missing)} not found${obstacle ? `, and ${obstacle}` : ''}`;
  if (missing.includes('browser')) throw new SetupError(what, `${advice}; or set PILLION_CHROME to a browser you have`);
  const cost = missing.includes('display')
    ? 'The browser will run headless, which sites can tell'
    : 'Their tests are skipped';
  say(`${what}. ${cost} -- ${advice}`);
}

/** Searches with Pillion's own code, so that the set-up and Pillion agree. The dependencies must be installed first. */
export async function missingPrograms({ tests = false } = {}) {
  const { evaluateSource } = await import('./bundling.mjs');
  const [{ findChrome }, { findProgram }, { lackOf }, { platform }] = await Promise.all([
    evaluateSource('src/actors/launch/find-chrome.ts'),
    evaluateSource('src/actors/processes/find-program.ts'),
    evaluateSource('src/actors/display/programs.ts'),
    evaluateSource('src/platform/index.ts'),
  ]);
  const missing = [];
  const named = process.env.PILLION_CHROME?.trim();
  try {
    findChrome(named);
  } catch ({ fault }) {
    // Installing a package would not put a browser where PILLION_CHROME points.
    if (named) throw new SetupError(fault.what, "set it to the browser's executable, or unset it");
    missing.push('browser');
  }
  const headless = !platform.hasDisplayServers || process.env.PILLION_DISPLAY?.trim().toLowerCase() === 'headless';
  if (!headless && lackOf('xvnc')) missing.push('display');
  if (tests && platform.hasDisplayServers && !PROGRAMS.tests.programs.every(findProgram)) missing.push('tests');
  if (tests && platform.hasDisplayServers && !findProgram('firefox-esr')) missing.push('firefox');
  return missing;
}

/** Returns why the packages were not installed, or `undefined` if they were. */
async function installPackages(programs, { root, confirm }) {
  const packages = [...programs.flatMap((program) => PROGRAMS[program].packages), FONTS];
  if (!root) {
    if (!confirm) return 'there is no terminal on which to ask about installing';
    const question = `setup: ${namesOf(programs)} not found. Install ${packages.join(', ')} with sudo apt-get? [y/N] `;
    if (!(await confirm(question))) return 'you chose not to install';
  }
  say(`installing ${packages.join(', ')}`);
  // A machine that has just booted may still be running its own apt.
  const apt = [...(root ? [] : ['sudo']), 'apt-get', '-o', 'DPkg::Lock::Timeout=120'];
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  // One unreachable apt source fails the update, though the lists that are needed may be fine.
  const stale = run([...apt, 'update'], options);
  if (stale) say(`\`${apt[0]}\` ${stale} on updating the package lists; trying those that are there`);
  const failure = run([...apt, 'install', '-y', '--no-install-recommends', ...packages], options);
  return failure && `\`${apt[0]}\` ${failure}`;
}

function isPackaged(program, { system }) {
  // Ubuntu's chromium is a snap, whose confinement shuts it out of the state folder. So is its Firefox.
  return system === 'debian' || (system === 'ubuntu' && program !== 'browser' && program !== 'firefox');
}

function adviceOn(program, machine) {
  const { name, packages } = PROGRAMS[program];
  if (isPackaged(program, machine))
    return `run \`${machine.root ? '' : 'sudo '}apt-get install ${packages.join(' ')}\``;
  if (program === 'tests' || program === 'firefox') return `install your system's packages of ${packages.join(', ')}`;
  if (machine.system === 'ubuntu') return "install Google Chrome's .deb (Ubuntu's Chromium is a confined snap)";
  return program === 'browser' ? `install ${name}` : "install your system's packages of TigerVNC's server and openbox";
}

function namesOf(programs) {
  return programs.map((program) => PROGRAMS[program].name).join(', ');
}

function thisMachine() {
  return {
    system: systemOf(fs.existsSync('/etc/os-release') ? fs.readFileSync('/etc/os-release', 'utf8') : ''),
    root: process.getuid?.() === 0,
    confirm: process.stdin.isTTY && process.stderr.isTTY ? confirmOnTerminal : undefined,
  };
}

export function systemOf(osRelease) {
  if (/^ID="?ubuntu\b/m.test(osRelease)) return 'ubuntu';
  return /^ID(_LIKE)?=.*\b(debian|ubuntu)\b/m.test(osRelease) ? 'debian' : 'other';
}

function confirmOnTerminal(question) {
  // With `terminal: false`, readline leaves Ctrl+C alone, so it still ends the whole command.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  return new Promise((resolve) => {
    lines.once('close', () => resolve(false));
    lines.question(question, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      lines.close();
    });
  });
}
