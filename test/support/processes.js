import fs from 'node:fs';

function read(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export function isAlive(pid) {
  return /^State:\s+[^Z]/m.test(read(pid, 'status'));
}

export function commandOf(pid) {
  return read(pid, 'cmdline').replaceAll('\0', ' ');
}

/** The live processes that name `folder` in their environment or command line, other than the clients' relays. */
export function processesOf(folder) {
  const pids = fs.readdirSync('/proc').map(Number).filter(Boolean);
  return pids
    .filter((pid) => isAlive(pid) && (read(pid, 'environ') + read(pid, 'cmdline')).includes(folder))
    .map((pid) => ({ pid, command: commandOf(pid) }))
    .filter(({ command }) => !command.includes('pillion.js serve'));
}
