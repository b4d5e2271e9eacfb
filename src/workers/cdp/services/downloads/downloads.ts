import { EventEmitter } from 'node:events';
import { constants, copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { type Capabilities, capabilitiesOf } from '../../../../core/browser/capabilities.ts';
import { messageOf } from '../../../../core/fault.ts';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { quote } from '../../../../core/text.ts';
import { withTimeout } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Session } from '../../connection/session.ts';
import { linkInto } from './place-file.ts';

export interface Download {
  lane: LaneId;
  frameId: string;
  name: string;
  /** Where it is kept once it is whole. */
  folder: string;
  ended: Promise<void>;
  end(): void;
  result?: { file: string } | { problem: string };
  /** How far the lane has been told. */
  told?: 'running' | 'ended';
}

/** A call waits this long for a download that it started. A slower one is reported by a later call. */
const WAIT_MS = 2000;

/** Saves what pages download, under its own name and over nothing, and remembers whose it is. */
export class Downloads extends EventEmitter<{ began: [download: Download] }> {
  /** Chrome writes here, by id, and Playwright reads here. */
  readonly incoming: string;
  /** One that this turns down is nobody's, and is not kept. */
  admits: (begun: Protocol.Browser.DownloadWillBeginEvent) => boolean = () => true;
  readonly #root: Session;
  readonly #capabilities: Capabilities;
  readonly #downloads = new Map<string, Download>();

  constructor({ connection: { root }, tabs, lanes, settings: { source, downloads, incoming }, tell }: Browser) {
    super();
    this.setMaxListeners(0);
    this.#root = root;
    this.#capabilities = capabilitiesOf(source);
    this.incoming = incoming;
    rmSync(this.incoming, { recursive: true, force: true });
    mkdirSync(this.incoming, { recursive: true });
    root.on('Browser.downloadWillBegin', (begun) => {
      const { guid, frameId, suggestedFilename: name } = begun;
      const lane = tabs.withFrame(frameId)?.lane ?? (this.#capabilities.controlsAllPages ? ORPHAN : undefined);
      if (!this.admits(begun) || !lane) return;
      let end = () => {};
      const ended = new Promise<void>((resolve) => {
        end = resolve;
      });
      const download = { lane, frameId, name, folder: lanes.get(lane)?.downloads ?? downloads, ended, end };
      this.#downloads.set(guid, download);
      this.emit('began', download);
    });
    root.on('Browser.downloadProgress', (progress) => {
      const { guid, state, receivedBytes: bytes } = progress;
      if (state === 'completed' && this.#downloads.has(guid)) tell({ type: 'downloaded', bytes });
      this.#progress(progress);
    });
  }

  async allow(browserContextId?: string): Promise<void> {
    const { controlsAllPages: ofProfile, local: ofJars } = this.#capabilities;
    const behavior = (browserContextId ? ofJars : ofProfile)
      ? ({ behavior: 'allowAndName', downloadPath: this.incoming } as const)
      : ({ behavior: 'default' } as const);
    await this.#root.send('Browser.setDownloadBehavior', { ...behavior, eventsEnabled: true, browserContextId });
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
    if (fresh.length > 0) await withTimeout(WAIT_MS, Promise.all(fresh.map(({ ended }) => ended)));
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

  #progress({ guid, state, filePath }: Protocol.Browser.DownloadProgressEvent): void {
    const download = this.#downloads.get(guid);
    if (!download || download.result || state === 'inProgress') return;
    try {
      if (state === 'completed' && !this.#capabilities.controlsAllPages) this.#fetchIn(guid, filePath);
      const keep = () => linkInto(path.join(this.incoming, guid), download.folder, download.name);
      download.result = state === 'completed' ? { file: keep() } : { problem: 'it was cut off or cancelled' };
      if (download.lane === ORPHAN) this.#drop(guid);
    } catch (error) {
      download.result = { problem: messageOf(error) };
    }
    download.end();
  }

  /** Copies a file that a borrowed browser saved in its own folder, before a script hears that it is there. */
  #fetchIn(guid: string, saved = ''): void {
    const file = path.join(this.incoming, guid);
    if (existsSync(file)) return;
    if (!this.#capabilities.local || !existsSync(saved)) throw new Error("it was saved on the browser's own machine");
    copyFileSync(saved, file, constants.COPYFILE_FICLONE);
  }

  #drop(guid: string): void {
    this.#downloads.delete(guid);
    rmSync(path.join(this.incoming, guid), { force: true });
  }
}
