import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Machines } from '../actors/machines.ts';
import type { Dispose } from '../core/emitter.ts';
import { logError, messageOf } from '../core/fault.ts';
import { safeFileName } from '../core/file-name.ts';
import { MAX_FILE_MB, STORED_NAME } from '../core/viewer/limits.ts';
import type { Grant } from './grant.ts';

const MB = 1_000_000;
const MAX_KEPT_MB = 1000;
const MAX_KEPT_FILES = 1000;

/** Stores the person's files until their lane ends, because Chrome reads a file only when its form is sent. */
export class Uploads {
  readonly #machines: Machines;
  readonly #folder: string;
  readonly #uploads = new Map<string, { grant: Grant; file: string; bytes: number }>();
  #unsubscribe?: Dispose;

  constructor(machines: Machines, folder: string) {
    this.#machines = machines;
    this.#folder = folder;
    // A supervisor that was killed may have left files.
    fs.rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Stores a request's body. Gives the status to answer with, and the file's id or the reason for refusing it. */
  async receive(grant: Grant, request: IncomingMessage): Promise<[status: number, text: string, headers?: object]> {
    const bytes = Number(request.headers['content-length']);
    const ownerOf = ({ lane }: Grant) => lane && this.#machines.accessTo(lane).owner;
    const own = [...this.#uploads.values()].filter((upload) => ownerOf(upload.grant) === ownerOf(grant));
    const kept = own.reduce((sum, upload) => sum + upload.bytes, 0);
    if (Number.isNaN(bytes)) return [411, 'The file came without its size. Send it from the viewer.'];
    if (bytes > MAX_FILE_MB * MB) return [413, `A file can have ${MAX_FILE_MB} MB at most. Send a smaller one.`];
    if (kept + bytes > MAX_KEPT_MB * MB || own.length >= MAX_KEPT_FILES) {
      const limit = `${MAX_KEPT_FILES} files or ${MAX_KEPT_MB} MB`;
      return [413, `Pillion keeps ${limit} of yours at most. There is room again when the agents have finished.`];
    }
    const id = randomUUID();
    const requested = new URL(request.url ?? '', 'http://viewer').searchParams.get('name') ?? '';
    const file = path.join(this.#folder, id, safeFileName(requested));
    if (this.#uploads.size === 0) this.#unsubscribe = this.#machines.on('change', this.#sweep);
    this.#uploads.set(id, { grant, file, bytes });
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      await pipeline(request, fs.createWriteStream(file));
      return [201, id, { [STORED_NAME]: encodeURIComponent(path.basename(file)) }];
    } catch (error) {
      this.#remove(id);
      return [507, `The file could not be stored (${messageOf(error)}). Free some space, and send it again.`];
    }
  }

  /** The files that were sent with this grant. */
  paths({ token }: Grant, ids: string[]): string[] {
    return ids
      .map((id) => this.#uploads.get(id))
      .flatMap((upload) => (upload?.grant.token === token ? upload.file : []));
  }

  readonly #sweep = (): void => {
    const { supervisor, lanes } = this.#machines.overview();
    for (const [id, { grant }] of this.#uploads) {
      const laneGone = grant.lane !== undefined && !lanes.some(({ lane }) => lane === grant.lane);
      if (laneGone || supervisor !== 'running') this.#remove(id);
    }
  };

  #remove(id: string): void {
    this.#uploads.delete(id);
    if (this.#uploads.size === 0) this.#unsubscribe?.();
    fs.promises.rm(path.join(this.#folder, id), { recursive: true, force: true }).catch(logError);
  }
}
