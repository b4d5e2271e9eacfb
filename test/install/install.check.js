import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { afterAll, test } from 'vitest';
import { childrenOf } from '../../bench/proc.mjs';
import { executable } from '../support/chromium.js';
import { ordinaryUser } from '../support/ordinary-user.js';
import { lines, pdfOf, servePdf } from '../support/pdf.js';
import { makePillion, root } from '../support/pillion.js';
import { ownSite } from '../support/shared.js';

const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pillion install ')));
fs.chmodSync(top, 0o755);
afterAll(() => fs.rmSync(top, { recursive: true, force: true, maxRetries: 5 }));

const user = ordinaryUser(top);
const npm = (cwd, ...args) => execa('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd });

/** Installs into an empty folder. `pillion` runs the command as an ordinary user, with no variables but `env`. */
async function install(name, source, ...flags) {
  const folder = path.join(top, name);
  const home = path.join(folder, 'my home');
  fs.mkdirSync(home, { recursive: true });
  await npm(folder, 'install', '--prefix', folder, source, ...flags);
  user.give(home);
  const [program, ...args] = [...user.node, path.join(folder, 'node_modules/.bin/pillion')];
  const needed = {
    ...(process.env.PILLION_CHROME && { PILLION_CHROME: executable }),
    ...(!user.sandboxed && { PILLION_CHROME_ARGS: JSON.stringify(user.flags) }),
  };
  const pillion = (verb, env) =>
    execa(program, [...args, ...verb], { cwd: home, env: { ...needed, ...env }, extendEnv: false, all: true });
  return { installed: path.join(folder, 'node_modules/pillion'), home, pillion };
}

function expectContents(installed, expect) {
  const carried =
    '.claude-plugin CHANGELOG.md CONTRIBUTING.md LICENSE README.md SECURITY.md dist docs package.json skills';
  expect(fs.readdirSync(installed).sort()).toEqual(carried.split(' '));
  const built = (folder) => fs.readdirSync(path.join(folder, 'dist')).filter((name) => !/-[A-Z\d]{8}\./.test(name));
  expect(built(installed)).toEqual(built(root));
}

test.concurrent('from a git URL, with no environment at all', async ({ expect }) => {
  const { installed, pillion } = await install('from git', `git+${pathToFileURL(root)}`);
  expectContents(installed, expect);
  expect((await pillion(['demo', '--auto'])).all).toContain('That is the whole handoff');
});

test.concurrent('from the tarball, with install scripts off', async ({ expect, onTestFinished }) => {
  const { stdout: tarball } = await npm(root, 'pack', '--ignore-scripts', '--silent', '--pack-destination', top);
  const { installed, home, pillion } = await install('from tarball', path.join(top, tarball), '--ignore-scripts');
  expectContents(installed, expect);
  const env = { HOME: home, TMPDIR: home };
  expect((await pillion(['demo', '--auto'], env)).all).toContain('That is the whole handoff');
  expect(fs.existsSync(path.join((await pillion(['skill'])).stdout, 'SKILL.md'))).toBe(true);

  const report = (await pillion(['doctor'], { ...env, DBUS_SESSION_BUS_ADDRESS: 'disabled:' })).stdout;
  expect(report).toMatch(user.sandboxed ? /^ok +sandbox +on/m : /^warn +sandbox/m);
  // A complaint about the bus's address shows that the keyring's native library has loaded.
  expect(report).toMatch(/^warn +keyring .*(bus|address|transport)/im);
  expect(report).toContain(`'${installed}/dist/pillion.js' serve`);

  // A client starts it as the plugin's manifest says.
  const { args } = JSON.parse(fs.readFileSync(path.join(installed, '.claude-plugin/plugin.json'))).mcpServers.pillion;
  const entry = args[0].replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, installed);
  const settings = { ...env, PILLION_STATE: path.join(home, 'my state') };
  const served = makePillion(settings, { installed: { command: [...user.node, entry], flags: user.flags } });
  onTestFinished(served.end);
  const lane = await (await served.connect({ cwd: home })).lane();
  expect(await lane.run('await page.setContent("<h1>Installed</h1>"); return page.innerText("h1")')).toBe('Installed');
  const japanese = 'BT /Japanese 12 Tf 72 720 Td <93fa967b8cea> Tj ET';
  const site = await ownSite({ '/paper': servePdf(pdfOf([lines('Installed'), japanese])) }, { onTestFinished });
  await lane.open(site.url('/paper'));
  expect(await lane.text('read')).toMatch(/Installed.*日本語/s);
  if (user.sandboxed) expect(descendantsOf((await served.status()).pids.chrome).some(isConfinedRenderer)).toBe(true);
});

test.concurrent('the SBOM lists what is installed and what is bundled, and no tool of the build', async ({
  expect,
}) => {
  const file = path.join(top, 'sbom.json');
  await execa(process.execPath, ['scripts/write-sbom.mjs', file], { cwd: root });
  const { components } = JSON.parse(fs.readFileSync(file, 'utf8'));
  const bundled = JSON.parse(fs.readFileSync(path.join(root, 'dist/bundled.json'), 'utf8'));
  expect(components.map((component) => component['bom-ref'])).toEqual(expect.arrayContaining(bundled));
  const names = components.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['playwright-core', 'xstate', '@novnc/novnc', 'pdfjs-dist']));
  expect(names).not.toContain('vitest');
});

function descendantsOf(parent) {
  return childrenOf(parent).flatMap((child) => [child, ...descendantsOf(child.pid)]);
}

/** Chrome's sandbox puts a renderer in a process namespace below ours, and filters its system calls. */
function isConfinedRenderer({ pid, command }) {
  if (!command.includes('--type=renderer')) return false;
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  return /^NSpid:\s+\d+\s+\d+/m.test(status) && /^Seccomp:\s+2/m.test(status);
}
