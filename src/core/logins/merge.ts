import type { Change } from './site-data.ts';

/** One copy of an area: what it holds now, and what it held after the last merge. */
export interface Side {
  now: ReadonlyMap<string, string>;
  before: ReadonlyMap<string, string>;
}

/**
 * The changes that bring each side what the other has changed. If both changed a key, the `preferred` side's value
 * wins, but never a deletion: a page that clears its outdated token must not delete the one that replaced it.
 */
export function merge(preferred: Side, other: Side): [forPreferred: Change[], forOther: Change[]] {
  const [forPreferred, forOther]: [Change[], Change[]] = [[], []];
  const changed = (side: Side, key: string) => side.now.get(key) !== side.before.get(key);
  for (const key of new Set([...preferred.now.keys(), ...other.now.keys()])) {
    const [first = null, second = null] = [preferred.now.get(key), other.now.get(key)];
    if (first === second) continue;
    if (changed(preferred, key) && (first !== null || !changed(other, key))) forOther.push([key, first]);
    else if (changed(other, key)) forPreferred.push([key, second]);
  }
  return [forPreferred, forOther];
}
