import fs from 'node:fs';

const read = (file) => fs.readFileSync(`/proc/${file}`, 'utf8');
const field = (text, name) => Number(text.match(new RegExp(`^${name}:\\s*(\\d+)`, 'm'))[1]);

/**
 * In MB. RSS counts a shared page in full for each process, and PSS divides it among them.
 * Its anonymous part leaves out programs' files, whose share changes with what else is running.
 */
export function memoryOf(pid) {
  const text = read(`${pid}/smaps_rollup`);
  const mb = (name) => (field(text, name) * 1024) / 1e6;
  return { pss: mb('Pss'), rss: mb('Rss'), anonymous: mb('Pss_Anon') };
}

/** The CPU time of all threads, in ms. /proc counts it in hundredths of a second. */
export function cpuOf(pid) {
  const [user, system] = read(`${pid}/stat`).split(') ').at(-1).split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

/** How often each thread has gone to sleep, and so been woken, by its id. */
export function sleepsOf(pid) {
  const threads = fs.readdirSync(`/proc/${pid}/task`);
  return new Map(threads.map((id) => [Number(id), field(read(`${pid}/task/${id}/status`), 'voluntary_ctxt_switches')]));
}

export function childrenOf(pid) {
  const parentOf = (child) => {
    try {
      return field(read(`${child}/status`), 'PPid');
    } catch {
      // The process ended after it was listed.
      return undefined;
    }
  };
  const children = fs.readdirSync('/proc').filter((name) => Number(name) && parentOf(name) === pid);
  return children.map((child) => ({ pid: Number(child), command: read(`${child}/cmdline`) }));
}
