import fs from 'node:fs';

const read = (file) => fs.readFileSync(`/proc/${file}`, 'utf8');
const field = (text, name) => Number(text.match(new RegExp(`^${name}:\\s*(\\d+)`, 'm'))[1]);

/** In MB. RSS counts a shared page in full for each process, and PSS divides it among them. */
export function memoryOf(pid) {
  const text = read(`${pid}/smaps_rollup`);
  return { pss: (field(text, 'Pss') * 1024) / 1e6, rss: (field(text, 'Rss') * 1024) / 1e6 };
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
      // It ended after the listing.
      return undefined;
    }
  };
  const children = fs.readdirSync('/proc').filter((name) => Number(name) && parentOf(name) === pid);
  return children.map((child) => ({ pid: Number(child), command: read(`${child}/cmdline`) }));
}
