import fs from 'node:fs';
import type { Variables } from '../core/settings.ts';

const NAMES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_RUNTIME_DIR',
  'XDG_SESSION_TYPE',
  'XDG_CURRENT_DESKTOP',
  'DBUS_SESSION_BUS_ADDRESS',
];

export function hasDesktop(variables: Variables): boolean {
  return process.platform !== 'linux' || Boolean(variables.DISPLAY || variables.WAYLAND_DISPLAY);
}

/** What a window needs to reach the person's desktop. MCP clients often strip it, but still have it themselves. */
export function findDesktop(): Record<string, string> {
  let variables: Variables = process.env;
  try {
    for (let pid = process.ppid; !hasDesktop(variables) && pid > 1; pid = parentOf(pid)) variables = environmentOf(pid);
  } catch {
    // An ancestor that belongs to another user is where the person's session ends.
  }
  return hasDesktop(variables)
    ? Object.fromEntries(NAMES.flatMap((name) => (variables[name] ? [[name, variables[name]]] : [])))
    : {};
}

function environmentOf(pid: number): Variables {
  const entries = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
}

function parentOf(pid: number): number {
  return Number(fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(/^PPid:\s*(\d+)/m)?.[1]);
}
