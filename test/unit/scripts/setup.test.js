import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { checkNode, installDependencies } from '../../../scripts/setup-dependencies.mjs';
import { installPrograms, missingPrograms, systemOf } from '../../../scripts/setup-programs.mjs';
import { root } from '../../support/pillion.js';

// npm, apt-get and sudo are stand-ins, so no test here can install anything.

let folder;
let printed;

beforeEach(() => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-setup-'));
  fs.mkdirSync(path.join(folder, 'bin'));
  vi.stubEnv('PATH', path.join(folder, 'bin'));
  printed = [];
  vi.spyOn(console, 'error').mockImplementation((line) => printed.push(line));
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  fs.rmSync(folder, { recursive: true });
});

function write(name, content, mode) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode });
  return file;
}

/** A program that records how it was called, then runs `body`. */
function standIn(name, body = '') {
  return write(`bin/${name}`, `#!/bin/sh\necho "${name} $*" >> '${folder}/calls'\n${body}\n`, 0o755);
}

function calls() {
  const file = path.join(folder, 'calls');
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n') : [];
}

describe('Node', () => {
  test.each(['18.20.4', '20.9.0', '20.18.3'])('%s is too old', (version) => {
    expect(() => checkNode(root, version)).toThrow(`this is Node ${version}, and Pillion needs 20.19 or later`);
  });

  test.each(['20.19.0', '20.100.1', '22.0.0'])('%s will do', (version) => {
    expect(() => checkNode(root, version)).not.toThrow();
  });
});

describe('dependencies', () => {
  const install = (version) => {
    write('node_modules/left/package.json', { version });
    write('node_modules/.package-lock.json', {});
  };

  beforeEach(() => {
    write('package-lock.json', {
      packages: {
        '': { version: '0.1.0' },
        'node_modules/left': { version: '2.0.0', dev: true },
        'node_modules/left-aix': { version: '2.0.0', optional: true },
      },
    });
    standIn('npm');
  });

  test('a fresh clone gets them all, dev ones included', () => {
    installDependencies(folder);
    expect(calls()).toEqual([expect.stringMatching(/^npm ci --include=dev /)]);
  });

  test('npm is not started when they match the lock file', () => {
    install('2.0.0');
    installDependencies(folder);
    expect(calls()).toEqual([]);
  });

  test('another version is replaced, with the reason', () => {
    install('1.0.0');
    installDependencies(folder);
    expect(calls()).toHaveLength(1);
    expect(printed.join()).toContain('left is 1.0.0 where the lock file has 2.0.0');
  });

  test('an install that was cut short is made again', () => {
    write('node_modules/left/package.json', { version: '2.0.0' });
    installDependencies(folder);
    expect(calls()).toHaveLength(1);
  });

  test('a linked node_modules is never emptied', () => {
    fs.symlinkSync(path.join(folder, 'bin'), path.join(folder, 'node_modules'));
    expect(() => installDependencies(folder)).toThrow('node_modules is a link');
    expect(calls()).toEqual([]);
  });

  test("npm's failure stops the set-up", () => {
    standIn('npm', 'exit 7');
    expect(() => installDependencies(folder)).toThrow('`npm ci` exited with code 7');
  });
});

describe('programs', () => {
  const debian = { system: 'debian', root: true };
  const user = { system: 'debian', root: false };
  /** Each program is missing until apt-get has installed its package. */
  const lacking =
    (...programs) =>
    async () => {
      const file = path.join(folder, 'installed');
      const installed = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
      return programs.filter(
        (program) => !installed.includes({ browser: 'chromium', display: 'openbox', tests: 'wayvnc' }[program]),
      );
    };

  beforeEach(() => {
    standIn('apt-get', `echo "$*" >> '${folder}/installed'`);
    standIn('sudo', 'exec "$@"');
  });

  test('nothing is run when nothing is missing', async () => {
    await installPrograms(lacking(), debian);
    expect([calls(), printed]).toEqual([[], []]);
  });

  test('root updates, then installs, without asking', async () => {
    await installPrograms(lacking('browser', 'display'), debian);
    expect(calls()).toEqual([
      expect.stringMatching(/^apt-get .*update$/),
      expect.stringMatching(/^apt-get .*install -y .*chromium .*tigervnc-standalone-server openbox fonts-\S+$/),
    ]);
  });

  test('only what is missing is installed', async () => {
    await installPrograms(lacking('display'), debian);
    expect(calls()[1]).toContain('openbox');
    expect(calls()[1]).not.toContain('chromium');
  });

  test('what only tests need is installed for them alone', async () => {
    vi.stubEnv('PILLION_CHROME', standIn('my-browser'));
    expect(await missingPrograms()).not.toContain('tests');
    expect((await missingPrograms({ tests: true })).includes('tests')).toBe(process.platform === 'linux');
    await installPrograms(lacking('tests'), debian);
    expect(calls()[1]).toContain('sway wayvnc wl-clipboard');
  });

  test('anyone else is asked, and sudo installs', async () => {
    const confirm = vi.fn(async () => true);
    await installPrograms(lacking('browser'), { ...user, confirm });
    expect(confirm).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/Install chromium.* with sudo/));
    expect(calls().map((call) => call.split(' ')[0])).toEqual(['sudo', 'apt-get', 'sudo', 'apt-get']);
  });

  test.each([
    ['a no', { ...user, confirm: async () => false }, /you chose not to install -- run `sudo apt-get install chromium/],
    ['no terminal', user, /no terminal .* -- run `sudo apt-get install chromium/],
    ['another system', { system: 'other', root: true }, /-- install Chrome or Chromium; .*TigerVNC.*PILLION_CHROME/],
  ])('with %s, it installs nothing and names what is needed', async (_, machine, advice) => {
    await expect(installPrograms(lacking('browser', 'display'), machine)).rejects.toThrow(advice);
    expect(calls()).toEqual([]);
  });

  test("Ubuntu gets the display, but not Chromium's snap", async () => {
    const installing = installPrograms(lacking('browser', 'display'), { system: 'ubuntu', root: true });
    await expect(installing).rejects.toThrow("install Google Chrome's .deb");
    expect(calls()[1]).toMatch(/recommends tigervnc-standalone-server openbox/);
  });

  test('a failed update does not stop the install', async () => {
    standIn('apt-get', `case "$*" in *update) exit 100;; esac; echo "$*" >> '${folder}/installed'`);
    await installPrograms(lacking('browser'), debian);
    expect(await lacking('browser')()).toEqual([]);
  });

  test('a failed install is fatal for the browser, and a warning for the display', async () => {
    standIn('apt-get', 'exit 100');
    await expect(installPrograms(lacking('browser'), debian)).rejects.toThrow('`apt-get` exited with code 100');
    await installPrograms(lacking('display'), debian);
    expect(printed.at(-1)).toMatch(/will run headless.* -- run `apt-get install tigervnc-standalone-server openbox`/);
  });

  test('PILLION_CHROME counts as the browser, and must be a program', async () => {
    vi.stubEnv('PILLION_DISPLAY', '');
    vi.stubEnv('PILLION_CHROME', standIn('my-browser'));
    expect(await missingPrograms()).toEqual(process.platform === 'linux' ? ['display'] : []);
    standIn('Xvnc');
    standIn('openbox');
    expect(await missingPrograms()).toEqual([]);
    vi.stubEnv('PILLION_CHROME', path.join(folder, 'absent'));
    await expect(missingPrograms()).rejects.toThrow(/PILLION_CHROME is ".*absent", which is not a program/);
  });

  test.each([
    ['ID=debian', 'debian'],
    ['ID=ubuntu\nID_LIKE=debian', 'ubuntu'],
    ['ID=linuxmint\nID_LIKE="ubuntu debian"', 'debian'],
    ['ID=fedora', 'other'],
    ['', 'other'],
  ])('os-release %j is %s', (text, system) => {
    expect(systemOf(text)).toBe(system);
  });
});
