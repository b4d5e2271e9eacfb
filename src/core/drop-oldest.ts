/** Deletes the oldest keys of a map or set until at most `limit` are left. */
export function dropOldest<Key>(collection: Map<Key, unknown> | Set<Key>, limit: number): void {
  for (const key of collection.keys()) {
    if (collection.size <= limit) return;
    collection.delete(key);
  }
}
