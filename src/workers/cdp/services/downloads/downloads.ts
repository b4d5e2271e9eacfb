import { constants, copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { type Capabilities, capabilitiesOf } from '../../../../core/browser/capabilities.ts';
import type { CdpSettings } from '../../../../core/cdp-api.ts';
import { Emitter } from '../../../../core/emitter.ts';
import { logError, messageOf } from '../../../../core/fault.ts';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { quote } from '../../../../core/text.ts';
import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { Lanes } from '../lanes/lanes.ts';
import { downloadRequest } from '../policy/confirmation-requests.ts';
import { linkInto } from './place-file.ts';

export interface Download {
  lane: LaneId;
  frameId: string;
  name: string;
  /** Where the file goes once it is complete. */
  folder: string;
  ended: Promise<void>;
  end(): void;
  result?: { file: string } | { problem: string };
  /** What the lane's replies have said of it so far. */
  reported?: 'running' | 'ended';
}

interface Events {
  began: [download: Download];
  completed: [bytes: number];
}

/** A call waits this long for a download that it started. A slower one is reported by a later call. */
const WAIT_MS = 2000;

/** Saves what pages download, under the name that the site suggests, and knows which lane each download belongs to. */
export class Downloads extends Emitter<Events> {
  readonly #browserTarget: BrowserTarget;
  readonly #capabilities: Capabilities;
  /** Chrome writes each file here under its id, and Playwright reads it here. */
  readonly #incoming: string;
  readonly #downloads = new Map<string, Download>();
  readonly #refused = new Set<string>();

  constructor(
    { browserTarget, tabs, lanes }: { browserTarget: BrowserTarget; tabs: Tabs; lanes: Lanes },
    { source, downloads, incoming }: Pick<CdpSettings, 'source' | 'downloads' | 'incoming'>,
  ) {
    super();
    this.#browserTarget = browserTarget;
    this.#capabilities = capabilitiesOf(source);
    this.#incoming = incoming;
    rmSync(incoming, { recursive: true, force: true });
    mkdirSync(incoming, { recursive: true });
    browserTarget.onDownloadWillBegin(({ guid, frameId, url, suggestedFilename: name }) => {
      const laneId = tabs.withFrame(frameId)?.lane ?? (this.#capabilities.controlsAllPages ? ORPHAN : undefined);
      const lane = lanes.find(laneId);
      if (lane?.approvals.needs('download') && !lane.approvals.allowsDownload(downloadRequest(url, name))) {
        this.#refused.add(guid);
        browserTarget.cancelDownload(guid, lane.context?.id).catch(ignoreClosed);
      } else if (laneId) this.#begin(guid, { lane: laneId, frameId, name, folder: lane?.downloads ?? downloads });
    });
    browserTarget.onDownloadProgress((progress) => progress.state === 'inProgress' || this.#end(progress));
  }

  /** Has Chrome report the profile's downloads. Each other browser context does so when it is created. */
  start(): Promise<void> {
    return this.#browserTarget.reportDownloads(this.#capabilities.controlsAllPages ? this.#incoming : undefined);
  }

  laneOf(guid: string): LaneId | undefined {
    return this.#downloads.get(guid)?.lane;
  }

  /** The lane's downloads that no reply has named yet. */
  async report(lane: LaneId): Promise<{ files: string[]; notices: string[] }> {
    const unreported = [...this.#downloads.values()].filter((each) => each.lane === lane && each.reported !== 'ended');
    const fresh = unreported.filter(({ reported }) => !reported);
    if (fresh.length > 0) await withTimeout(WAIT_MS, Promise.all(fresh.map(({ ended }) => ended)));
    const report = { files: [] as string[], notices: [] as string[] };
    for (const download of unreported) {
      const { name, result, reported } = download;
      if (result && 'file' in result) report.files.push(result.file);
      else if (result) report.notices.push(`the download of ${quote(name)} failed: ${result.problem}`);
      else if (!reported) report.notices.push(`${quote(name)} is still downloading; a later reply will name its file`);
      download.reported = result ? 'ended' : 'running';
    }
    return report;
  }

  /** Deletes the copies that were kept for the lane's scripts. A download that is under way goes on without a lane. */
  forget(lane: LaneId): void {
    for (const [guid, download] of this.#downloads) {
      if (download.lane !== lane) continue;
      download.lane = ORPHAN;
      if (download.result) this.#drop(guid);
    }
  }

  #begin(guid: string, facts: Pick<Download, 'lane' | 'frameId' | 'name' | 'folder'>): void {
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const download = { ...facts, ended, end };
    this.#downloads.set(guid, download);
    this.emit('began', download);
  }

  #end({ guid, state, filePath, receivedBytes }: Protocol.Browser.DownloadProgressEvent): void {
    const incoming = path.join(this.#incoming, guid);
    // A small file is complete before it can be cancelled.
    if (this.#refused.delete(guid)) fs.rm(filePath ?? incoming, { force: true }).catch(logError);
    const download = this.#downloads.get(guid);
    if (!download || download.result) return;
    try {
      if (state === 'completed') {
        this.emit('completed', receivedBytes);
        if (!existsSync(incoming)) this.#copyFromBrowser(incoming, filePath);
        download.result = { file: linkInto(incoming, download.folder, download.name) };
      } else download.result = { problem: 'it was cut off or cancelled' };
      if (download.lane === ORPHAN) this.#drop(guid);
    } catch (error) {
      download.result = { problem: messageOf(error) };
    }
    download.end();
  }

  /** A borrowed browser saves in its own folder. The copy is synchronous, so it exists before a script is told of it. */
  #copyFromBrowser(incoming: string, saved = ''): void {
    if (!this.#capabilities.local || !existsSync(saved)) throw new Error("it was saved on the browser's own machine");
    copyFileSync(saved, incoming, constants.COPYFILE_FICLONE);
  }

  #drop(guid: string): void {
    this.#downloads.delete(guid);
    rmSync(path.join(this.#incoming, guid), { force: true });
  }
}
