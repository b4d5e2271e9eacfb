import path from 'node:path';

/** A file of one of the pinned packages. */
export function installed(file) {
  return path.join(import.meta.dirname, '..', 'node_modules', file);
}
