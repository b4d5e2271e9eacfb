/** Remembers what `compute` gives for each key. A microtask clears that before the page can change the DOM. */
export function briefCache<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    const known = values.get(key);
    if (known !== undefined) return known;
    if (values.size === 0) queueMicrotask(() => values.clear());
    const value = compute(key);
    values.set(key, value);
    return value;
  };
}
