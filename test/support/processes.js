import fs from 'node:fs';

function read(pid, file) {
  return unlessGone(() => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8'), '');
}

/** Reads from /proc, where a process may end at any moment or belong to another user. */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch (error) {
    if (!['ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'EINVAL'].includes(error.code)) throw error;
    return otherwise;
  }
}

export function isAlive(pid) {
  return /^State:\s+[^Z]/m.test(read(pid, 'status'));
}

/** A killed process keeps its sockets and files until its last thread has ended, which is after `isAlive` turns false. */
export function hasEnded(pid) {
  return !isAlive(pid) && !/^Threads:\s+(?!1$)\d+$/m.test(read(pid, 'status'));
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

/** The live processes of `folder` whose command line holds `word`. */
export function processesNamed(folder, word) {
  return processesOf(folder).filter(({ command }) => command.includes(word));
}

export function listensOnTcp(pid) {
  const rows = (read(pid, 'net/tcp') + read(pid, 'net/tcp6')).split('\n').map((row) => row.trim().split(/\s+/));
  const listening = rows.filter((row) => row[3] === '0A').map((row) => `socket:[${row[9]}]`);
  return descriptorsOf(pid).some((target) => listening.includes(target));
}

/** What each of a process's open descriptors leads to. */
export function descriptorsOf(pid) {
  const descriptors = unlessGone(() => fs.readdirSync(`/proc/${pid}/fd`), []);
  return descriptors.flatMap((fd) => unlessGone(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`), []));
}
