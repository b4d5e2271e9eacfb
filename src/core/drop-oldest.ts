/** Keeps a map or set to its latest `limit` keys. */
export function dropOldest<Key>(kept: Map<Key, unknown> | Set<Key>, limit: number): void {
  for (const key of kept.keys()) {
    if (kept.size <= limit) return;
    kept.delete(key);
  }
}
