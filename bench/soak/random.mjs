import { createHash } from 'node:crypto';

/** A stream of choices that depends only on `seed`. */
export function randomFrom(seed) {
  let drawn = 0;
  const below = (limit) => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % limit;
  return { below, pick: (list) => list[below(list.length)] };
}
