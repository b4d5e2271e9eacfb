import filenamify from 'filenamify';

/** The longest name that file systems take. */
export const MAX_NAME_BYTES = 255;

/** A name from a page or a person, changed no more than a file system demands. It keeps its extension if it is cut. */
export function safeFileName(requested: string, maxBytes = MAX_NAME_BYTES): string {
  for (let maxLength = maxBytes; maxLength > 0; maxLength--) {
    const name = filenamify(requested, { replacement: '_', maxLength });
    if (new TextEncoder().encode(name).length <= maxBytes) return name;
  }
  return 'file';
}
