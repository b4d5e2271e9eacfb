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

export function listensOnTcp(pid) {
  const rows = (read(pid, 'net/tcp') + read(pid, 'net/tcp6')).split('\n').map((row) => row.trim().split(/\s+/));
  const listening = rows.filter((row) => row[3] === '0A').map((row) => `socket:[${row[9]}]`);
  return descriptorsOf(pid).some((target) => listening.includes(target));
}

/** What each of a process's open descriptors leads to. */
export function descriptorsOf(pid) {
  const attempt = (action) => {
    try {
      return action();
    } catch {
      return [];
    }
  };
  return attempt(() => fs.readdirSync(`/proc/${pid}/fd`)).flatMap((fd) =>
    attempt(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)),
  );
}
