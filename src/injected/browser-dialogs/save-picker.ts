import type { Installation } from './installation.ts';

/** Answers `showSaveFilePicker` with a file in memory, which is downloaded each time that the page has written it. */
export function downloadSavedFiles(page: Installation): void {
  page.wrap<[{ suggestedName?: string }?]>('showSaveFilePicker', async (_, [options]) => {
    const name = options?.suggestedName || 'download';
    page.send('savePicker', name);
    return new DownloadHandle(name);
  });
}

/** Has the members of a `FileSystemFileHandle`. */
class DownloadHandle {
  readonly kind = 'file';
  readonly name: string;
  #content = new Blob();

  constructor(name: string) {
    this.name = name;
  }

  async getFile(): Promise<File> {
    return new File([this.#content], this.name);
  }

  async isSameEntry(other: unknown): Promise<boolean> {
    return other === this;
  }

  async queryPermission(): Promise<PermissionState> {
    return 'granted';
  }

  requestPermission(): Promise<PermissionState> {
    return this.queryPermission();
  }

  async createWritable(options?: FileSystemCreateWritableOptions) {
    return writableFile(options?.keepExistingData ? this.#content : new Blob(), (content) => {
      this.#content = content;
      // Chrome would add `.txt` to the name of a file that has no type and looks like text.
      const href = URL.createObjectURL(content.slice(0, content.size, 'application/octet-stream'));
      Object.assign(document.createElement('a'), { href, download: this.name }).click();
      URL.revokeObjectURL(href);
    });
  }
}

/** Has the members of a `FileSystemWritableFileStream`. */
function writableFile(initial: Blob, onClose: (content: Blob) => void) {
  let [content, cursor] = [initial, 0];
  const upTo = (size: number) => new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
  const apply = ({ type, data, position, size }: WriteParams) => {
    if (type === 'truncate') [content, cursor] = [upTo(size ?? 0), Math.min(cursor, size ?? 0)];
    else cursor = position ?? cursor;
    if (type !== 'write') return;
    const part = new Blob([data ?? '']);
    content = new Blob([upTo(cursor), part, content.slice(cursor + part.size)]);
    cursor += part.size;
  };
  const stream = new WritableStream<FileSystemWriteChunkType>({
    write: (chunk) => apply(isCommand(chunk) ? chunk : { type: 'write', data: chunk }),
    close: () => onClose(content),
  });
  const write = (chunk: FileSystemWriteChunkType) => {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  };
  return Object.assign(stream, {
    write,
    seek: (position: number) => write({ type: 'seek', position }),
    truncate: (size: number) => write({ type: 'truncate', size }),
  });
}

function isCommand(chunk: FileSystemWriteChunkType): chunk is WriteParams {
  return typeof chunk === 'object' && 'type' in chunk && ['write', 'seek', 'truncate'].includes(chunk.type);
}
