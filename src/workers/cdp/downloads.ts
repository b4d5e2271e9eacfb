import { linkSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import filenamify from 'filenamify';
import { messageOf } from '../../core/fault.ts';
import { type LaneId, ORPHAN } from '../../core/tabs.ts';
import { quote } from '../../core/text.ts';
import { within } from '../../core/within.ts';
import type { Session } from './session.ts';
import type { Tabs } from './tabs.ts';

interface Download {
  lane: LaneId;
  name: string;
  ended: Promise<void>;
  end(): void;
  result?: { file: string } | { problem: string };
  /** How far the lane has been told. */
  told?: 'running' | 'ended';
}

/** A call waits this long for a download that it started. A slower one is reported by a later call. */
const WAIT_MS = 2000;

/** Saves what pages download, under its own name and over nothing, and remembers whose it is. */
export class Downloads {
  /** Chrome writes here, by id, and Playwright reads here. */
  readonly incoming: string;
  readonly #folder: string;
  readonly #root: Session;
  readonly #downloads = new Map<string, Download>();

  constructor(root: Session, tabs: Tabs, folder: string) {
    this.#root = root;
    this.#folder = folder;
    this.incoming = path.join(folder, '.incoming');
    rmSync(this.incoming, { recursive: true, force: true });
    mkdirSync(this.incoming, { recursive: true });
    root.on('Browser.downloadWillBegin', ({ guid, frameId, suggestedFilename: name }) => {
      let end = () => {};
      const ended = new Promise<void>((resolve) => {
        end = resolve;
      });
      this.#downloads.set(guid, { lane: tabs.withFrame(frameId)?.lane ?? ORPHAN, name, ended, end });
    });
    root.on('Browser.downloadProgress', (progress) => this.#progress(progress));
  }

  async allow(browserContextId?: string): Promise<void> {
    const behavior = { behavior: 'allowAndName', downloadPath: this.incoming, eventsEnabled: true } as const;
    await this.#root.send('Browser.setDownloadBehavior', { ...behavior, browserContextId });
  }

  laneOf(guid: string): LaneId | undefined {
    return this.#downloads.get(guid)?.lane;
  }

  /** The lane's downloads that it has not been told of. */
  async report(lane: LaneId): Promise<{ files: string[]; notices: string[] }> {
    const untold = [...this.#downloads.values()].filter(
      (download) => download.lane === lane && download.told !== 'ended',
    );
    const fresh = untold.filter(({ told }) => !told);
    if (fresh.length > 0) await within(WAIT_MS, Promise.all(fresh.map(({ ended }) => ended)));
    const report = { files: [] as string[], notices: [] as string[] };
    for (const download of untold) {
      const { name, result, told } = download;
      if (result && 'file' in result) report.files.push(result.file);
      else if (result) report.notices.push(`the download of ${quote(name)} failed: ${result.problem}`);
      else if (!told) report.notices.push(`${quote(name)} is still downloading; a later reply will name its file`);
      download.told = result ? 'ended' : 'running';
    }
    return report;
  }

  /** Drops the copies that Playwright might have asked for. A download under way goes on, as nobody's. */
  forget(lane: LaneId): void {
    for (const [guid, download] of this.#downloads) {
      if (download.lane !== lane) continue;
      download.lane = ORPHAN;
      if (download.result) this.#drop(guid);
    }
  }

  #progress({ guid, state }: Protocol.Browser.DownloadProgressEvent): void {
    const download = this.#downloads.get(guid);
    if (!download || download.result || state === 'inProgress') return;
    try {
      download.result =
        state === 'completed' ? { file: this.#keep(guid, download.name) } : { problem: 'it was cut off or cancelled' };
      if (download.lane === ORPHAN) this.#drop(guid);
    } catch (error) {
      download.result = { problem: messageOf(error) };
    }
    download.end();
  }

  #keep(guid: string, suggested: string): string {
    const { name, ext } = path.parse(filenamify(suggested, { replacement: '_', maxLength: 80 }) || 'download');
    for (let copy = 0; ; copy++) {
      const file = path.join(this.#folder, copy ? `${name} (${copy})${ext}` : name + ext);
      try {
        // A link fails where a rename would overwrite.
        linkSync(path.join(this.incoming, guid), file);
        return file;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  }

  #drop(guid: string): void {
    this.#downloads.delete(guid);
    rmSync(path.join(this.incoming, guid), { force: true });
  }
}
