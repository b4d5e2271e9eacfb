import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ignoreCodes } from '../core/fault.ts';
import type { Variables } from '../core/settings.ts';
import { distributionNames } from './install-advice.ts';
import type { Platform } from './platform.ts';
import { unix } from './unix.ts';

const OS_RELEASE = '/etc/os-release';
const DESKTOP_VARIABLE =
  /^((WAYLAND_)?DISPLAY|XAUTHORITY|XDG_(RUNTIME_DIR|SESSION_TYPE|CURRENT_DESKTOP)|DBUS_SESSION_BUS_ADDRESS)$/;
const MARKUP_ESCAPES: Record<string, string> = { '\\': '\\\\', '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export const linux: Platform = {
  ...unix,
  primaryModifier: 'Control',
  arrowKeyOpensSelect: false,

  startTimeOf(pid) {
    const stat = statOf(pid);
    return stat && `${fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}:${stat.startTime}`;
  },
  commandLineOf: (pid) => readProc(pid, 'cmdline') ?? '',
  listProcesses: () => fs.readdirSync('/proc').flatMap((name) => (Number(name) && statOf(Number(name))) || []),
  stderrFileOf: (pid) => readProc(pid, 'fd/2', fs.readlinkSync)?.replace(/ \(deleted\)$/, ''),

  chromeExecutables: () => [
    'google-chrome-stable',
    'google-chrome',
    'chromium',
    'chromium-browser',
    '/opt/google/chrome/chrome',
  ],
  chromeProfiles() {
    const config = process.env.CHROME_CONFIG_HOME ?? process.env.XDG_CONFIG_HOME ?? path.join(os.homedir(), '.config');
    const packaged = ['google-chrome', 'google-chrome-beta', 'google-chrome-unstable', 'chromium'];
    const confined = [
      'snap/chromium/common/chromium',
      '.var/app/com.google.Chrome/config/google-chrome',
      '.var/app/org.chromium.Chromium/config/chromium',
    ];
    return [
      ...packaged.map((name) => path.join(config, name)),
      ...confined.map((name) => path.join(os.homedir(), name)),
    ];
  },
  hasDisplayServers: true,
  usesDBus: true,

  hasDesktop: (variables) => Boolean(variables.DISPLAY || variables.WAYLAND_DISPLAY),
  // MCP clients often strip these variables from their servers, so they are also looked for in the parent processes.
  findDesktop() {
    let variables: Variables | undefined = process.env;
    for (let pid = process.ppid; variables && !linux.hasDesktop(variables); pid = statOf(pid)?.parent ?? 0)
      variables = pid > 1 ? environmentOf(pid) : undefined;
    const entries = Object.entries(variables ?? {});
    return Object.fromEntries(
      entries.flatMap(([name, value]) => (value && DESKTOP_VARIABLE.test(name) ? [[name, value]] : [])),
    );
  },
  notifyCommand(title, body) {
    // notify-send interprets backslashes in the body, and the desktop interprets markup.
    const escaped = body.replace(/[\\&<>]/g, (sign) => MARKUP_ESCAPES[sign] ?? sign);
    return { file: 'notify-send', args: ['--app-name=Pillion', '--', title, escaped] };
  },
  systemNames: () => distributionNames(fs.existsSync(OS_RELEASE) ? fs.readFileSync(OS_RELEASE, 'utf8') : ''),
};

/** A running process's entry in /proc/PID/stat. A zombie counts as not running. */
function statOf(pid: number) {
  const stat = readProc(pid, 'stat');
  // The fields are counted from the end of the process's name, which may hold spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return { pid, parent: Number(fields[1]), group: Number(fields[2]), startTime: fields[19] };
}

function environmentOf(pid: number): Variables | undefined {
  const entries = readProc(pid, 'environ')?.split('\0');
  return entries && Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
}

/** Gives `undefined` if the process has ended, or belongs to another user. */
function readProc(pid: number, name: string, read: (file: string, encoding: 'utf8') => string = fs.readFileSync) {
  try {
    return read(`/proc/${pid}/${name}`, 'utf8');
  } catch (error) {
    return ignoreCodes('ENOENT', 'ESRCH', 'EACCES', 'EPERM')(error);
  }
}
