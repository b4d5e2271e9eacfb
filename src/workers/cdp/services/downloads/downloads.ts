import { constants, existsSync, mkdirSync, rmSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { type Capabilities, capabilitiesOf } from '../../../../core/browser/capabilities.ts';
import type { CdpSettings } from '../../../../core/cdp-api.ts';
import { Emitter } from '../../../../core/emitter.ts';
import { type Fault, fault, ignoreCodes, logError, messageOf, PillionError } from '../../../../core/fault.ts';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { quote } from '../../../../core/text.ts';
import { withTimeout } from '../../../../core/time.ts';
import { type Quota, requireRoom, withinQuota } from '../../../../platform/quota.ts';
import { ignoreClosed, ignoreRefused } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { BrowserContexts } from '../contexts/browser-contexts.ts';
import type { Lanes } from '../lanes/lanes.ts';
import { downloadRequest } from '../policy/confirmation-requests.ts';
import { linkInto } from './place-file.ts';

type Progress = Protocol.Browser.DownloadProgressEvent;

export interface Download {
  lane: LaneId;
  frameId: string;
  name: string;
  /** Where the file goes once it is complete. */
  folder: string;
  quota?: Quota;
  /** The id of its browser context. */
  context?: string;
  /** Its size, as far as that is known. */
  bytes: number;
  /** Its key's folder is being measured for it. */
  measuring?: boolean;
  overQuota?: PillionError;
  /** Chrome has finished with it. */
  arrived?: boolean;
  /** A script's Playwright has been told of it. */
  scripted?: boolean;
  ended: Promise<void>;
  end(): void;
  result?: { file: string } | { problem: Fault };
  /** What the lane's replies have said of it so far. */
  reported?: 'running' | 'ended';
}

interface Dependencies {
  browserTarget: BrowserTarget;
  tabs: Tabs;
  lanes: Lanes;
  contexts: BrowserContexts;
}

interface Events {
  began: [download: Download];
  progress: [progress: Progress];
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
    { browserTarget, tabs, lanes, contexts }: Dependencies,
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
      } else if (laneId && !tabs.withFrame(frameId) && contexts.all().some(({ options }) => options.tenant)) {
        // Its frame has gone, so it would count against no key's quota, and no key could fetch it.
        this.#refused.add(guid);
        for (const { id } of contexts.all())
          browserTarget.cancelDownload(guid, id).catch(ignoreRefused).catch(logError);
      } else if (laneId) {
        const { downloads: folder = downloads, quota, context } = lane ?? {};
        this.#begin(guid, { lane: laneId, frameId, name, folder, quota, context: context?.id });
      }
    });
    browserTarget.onDownloadProgress((progress) => this.#follow(progress).catch(logError));
  }

  /** Has Chrome report the profile's downloads. Each other browser context does so when it is created. */
  start(): Promise<void> {
    return this.#browserTarget.reportDownloads(this.#capabilities.controlsAllPages ? this.#incoming : undefined);
  }

  laneOf(guid: string): LaneId | undefined {
    return this.#downloads.get(guid)?.lane;
  }

  /** Says whether a download is the lane's, and if so keeps its file where the lane's Playwright looks for it. */
  shareWithScript(guid: string, lane: LaneId): boolean {
    const download = this.#downloads.get(guid);
    if (download?.lane === lane) download.scripted = true;
    return download?.lane === lane;
  }

  /** The lane's downloads that no reply has named yet. */
  async report(lane: LaneId): Promise<{ files: string[]; notices: string[] }> {
    const unreported = [...this.#downloads].filter(([, each]) => each.lane === lane && each.reported !== 'ended');
    const fresh = unreported.flatMap(([, each]) => (each.reported ? [] : each));
    if (fresh.length > 0) await withTimeout(WAIT_MS, Promise.all(fresh.map(({ ended }) => ended)));
    const report = { files: [] as string[], notices: [] as string[] };
    for (const [guid, download] of unreported) {
      const { name, result, reported } = download;
      if (result && 'file' in result) report.files.push(result.file);
      else if (result) report.notices.push(`the download of ${quote(name)} failed: ${result.problem.what}`);
      else if (!reported) report.notices.push(`${quote(name)} is still downloading; a later reply will name its file`);
      download.reported = result ? 'ended' : 'running';
      if (result) await this.#release(guid, download).catch(logError);
    }
    return report;
  }

  /** Deletes the links that were kept for the lane's scripts. A download that is under way goes on without a lane. */
  forget(lane: LaneId): void {
    for (const [guid, download] of this.#downloads) {
      if (download.lane !== lane) continue;
      download.lane = ORPHAN;
      if (download.result) this.#drop(guid);
    }
  }

  #begin(guid: string, facts: Pick<Download, 'lane' | 'frameId' | 'name' | 'folder' | 'quota' | 'context'>): void {
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const download = { ...facts, bytes: 0, ended, end };
    this.#downloads.set(guid, download);
    this.emit('began', download);
  }

  async #follow(progress: Progress): Promise<void> {
    const { guid, state, filePath, receivedBytes, totalBytes } = progress;
    // A small file is complete before it can be cancelled.
    if (state !== 'inProgress' && this.#refused.delete(guid))
      await fs.rm(filePath ?? this.#pathOf(guid), { force: true });
    const download = this.#downloads.get(guid);
    if (!download || download.arrived) return;
    download.bytes = Math.max(receivedBytes, totalBytes);
    if (state === 'inProgress') {
      this.emit('progress', progress);
      return this.#enforceQuota(guid, download);
    }
    download.arrived = true;
    const result = await this.#place(download, progress).then(
      (file) => ({ file }),
      (error) => ({ problem: error instanceof PillionError ? error.fault : failed(messageOf(error)) }),
    );
    // A script is told only now, because its Playwright reads the file at once.
    this.emit('progress', { ...progress, state: 'file' in result ? 'completed' : 'canceled' });
    if (!download.scripted || 'problem' in result) await this.#deleteIncoming(guid);
    download.result = result;
    if (download.lane === ORPHAN) this.#drop(guid);
    download.end();
  }

  /** Puts a download that has ended into its folder, and gives its path. */
  async #place(download: Download, { guid, state, filePath = '', receivedBytes }: Progress): Promise<string> {
    if (state !== 'completed') throw download.overQuota ?? new Error('it was cut off or cancelled');
    this.emit('completed', receivedBytes);
    const incoming = this.#pathOf(guid);
    // A borrowed browser saves in its own folder.
    if (!existsSync(incoming)) {
      if (!this.#capabilities.local || !existsSync(filePath))
        throw new Error("it was saved on the browser's own machine");
      await fs.copyFile(filePath, incoming, constants.COPYFILE_FICLONE);
    }
    return withinQuota(download.quota, receivedBytes, () => linkInto(incoming, download.folder, download.name));
  }

  /** Cancels a download that does not fit, beside its key's files and the key's downloads that began before it. */
  async #enforceQuota(guid: string, download: Download): Promise<void> {
    const { quota } = download;
    if (!quota || download.measuring || download.overQuota) return;
    download.measuring = true;
    const all = [...this.#downloads.values()];
    const coming = all
      .slice(0, all.indexOf(download) + 1)
      .filter((each) => each.folder === quota.folder && !each.arrived && !each.overQuota);
    try {
      await requireRoom(
        quota,
        coming.map(({ bytes }) => bytes),
      );
    } catch (error) {
      if (!(error instanceof PillionError)) throw error;
      download.overQuota = error;
      await this.#browserTarget.cancelDownload(guid, download.context).catch(ignoreRefused);
    } finally {
      download.measuring = false;
    }
  }

  /**
   * Forgets a download that has been reported. A later script may still ask Playwright for it, so that one's hard link
   * becomes a symbolic link, and deleting the saved file frees its space.
   */
  async #release(guid: string, { scripted, result }: Download): Promise<void> {
    if (!scripted || !result || !('file' in result)) return void this.#downloads.delete(guid);
    const link = `${this.#pathOf(guid)}.link`;
    // Windows lets only some users make a symbolic link. The hard link then stays until the lane ends.
    await fs.symlink(result.file, link).then(() => fs.rename(link, this.#pathOf(guid)), ignoreCodes('EPERM'));
  }

  #drop(guid: string): void {
    this.#downloads.delete(guid);
    void this.#deleteIncoming(guid);
  }

  #deleteIncoming(guid: string): Promise<void> {
    return fs.rm(this.#pathOf(guid), { force: true }).catch(logError);
  }

  #pathOf(guid: string): string {
    return path.join(this.#incoming, guid);
  }
}

function failed(what: string): Fault {
  return fault('DOWNLOAD_FAILED', what, 'try again');
}
