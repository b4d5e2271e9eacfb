import fs from 'node:fs/promises';
import path from 'node:path';
import { externalSchemeOf } from '../../../../core/browser/external-protocol.ts';
import { PERMISSIONS } from '../../../../core/browser/page-message.ts';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { Dispose } from '../../../../core/emitter.ts';
import { ignoreCodes, logError } from '../../../../core/fault.ts';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { noticeOf } from './notices.ts';
import { PageScript } from './page-script.ts';
import { cancelPrintPreviews } from './print-previews.ts';

const MAX_NOTICES = 8;
/** Chrome asks `xdg-settings` about a scheme within this time, unless it has refused the navigation itself. */
const PASS_MS = 3000;

/** What a lane's pages have asked for since its last reply. */
interface Asked {
  notices: Set<string>;
  permissions: Set<string>;
}

/** Keeps Chrome's own dialogs from opening in a tab that the person does not have, since nobody would answer them. */
export class BrowserDialogs {
  /** Settles once the print previews that the person left open have closed. */
  previewsClosed?: Promise<unknown>;
  readonly #browserTarget: BrowserTarget;
  readonly #protocolsFolder?: string;
  /** Each reason for which some tabs get their dialogs, such as a handoff or a viewer. */
  readonly #allowed = new Map<unknown, (tab: Tab) => boolean>();
  readonly #tabs = new Map<Tab, { script: PageScript; allowChooser?: Dispose }>();
  readonly #asked = new Map<LaneId, Asked>();
  readonly #copyListeners = new Map<LaneId, (text: string) => void>();

  /** `protocolsFolder` is given if Chrome may have been started with Pillion's `xdg-settings`. */
  constructor(browserTarget: BrowserTarget, tabs: Tabs, protocolsFolder?: string) {
    this.#protocolsFolder = protocolsFolder;
    this.#browserTarget = browserTarget;
    tabs.on('opened', (tab) => this.#follow(tab));
    tabs.on('closed', (tab) => this.#tabs.delete(tab));
  }

  /** Gives these tabs Chrome's own behaviour back, until `prevent` is called with the same reason. */
  allow(reason: unknown, which: (tab: Tab) => boolean): void {
    this.#allowed.set(reason, which);
    for (const tab of this.#tabs.keys()) this.#update(tab);
  }

  prevent(reason: unknown): void {
    if (!this.#allowed.delete(reason)) return;
    const tabs = [...this.#tabs.keys()];
    for (const tab of tabs) this.#update(tab);
    const [agents, persons] = [tabs.filter((tab) => !this.#isAllowed(tab)), tabs.filter((tab) => this.#isAllowed(tab))];
    this.previewsClosed = cancelPrintPreviews(this.#browserTarget, agents, persons).catch(ignoreClosed);
  }

  /** The notices and the `permission` lines that no reply has given yet. */
  take(lane: LaneId): { notices: string[]; permissions: string[] } {
    const { notices = [], permissions = [] } = this.#asked.get(lane) ?? {};
    this.#asked.delete(lane);
    return { notices: [...notices], permissions: [...permissions].map((name) => `permission ${name} denied`) };
  }

  /** Passes on what the lane's pages copy during a call. At other times it may be the person's doing, and is dropped. */
  onCopied(lane: LaneId, listener: (text: string) => void): Dispose {
    this.#copyListeners.set(lane, listener);
    return () => this.#copyListeners.get(lane) === listener && this.#copyListeners.delete(lane);
  }

  forget(lane: LaneId): void {
    this.#asked.delete(lane);
    this.prevent(lane);
  }

  #isAllowed(tab: Tab): boolean {
    return tab.lane === ORPHAN || [...this.#allowed.values()].some((which) => which(tab));
  }

  #follow(tab: Tab): void {
    tab.events.on('request', ({ type, url }) => {
      const scheme = type === 'Document' && externalSchemeOf(url);
      if (scheme && this.#isAllowed(tab)) this.#letPass(scheme);
      else if (scheme) this.#onMessage(tab, 'application', url);
    });
    if (tab.lane === ORPHAN) return;
    tab.events.on('fileChooserOpened', ({ backendNodeId }) => {
      const expected =
        tab.fileChooser.claims > 1 ||
        tab.pageSessions().some((session) => session.interceptsChooser && session !== tab.session);
      if (!backendNodeId || !expected) this.#onMessage(tab, backendNodeId ? 'chooser' : 'openPicker', '');
    });
    const script = new PageScript(tab, !this.#isAllowed(tab), (kind, detail) => this.#onMessage(tab, kind, detail));
    this.#tabs.set(tab, { script });
    this.#update(tab);
  }

  #update(tab: Tab): void {
    const [followed, allowed] = [this.#tabs.get(tab), this.#isAllowed(tab)];
    if (!followed) return;
    followed.script.setEnabled(!allowed);
    if (allowed) followed.allowChooser?.();
    followed.allowChooser = allowed ? undefined : (followed.allowChooser ?? tab.fileChooser.intercept('hold'));
  }

  #onMessage(tab: Tab, kind: string, detail: string): void {
    if (this.#isAllowed(tab)) return;
    if (kind === 'pending' || kind === 'answered') tab.events.emit('answerPending', detail, kind === 'pending');
    else if (kind === 'copied') this.#copyListeners.get(tab.lane)?.(detail);
    else this.#note(tab, kind, detail);
  }

  #note(tab: Tab, kind: string, detail: string): void {
    const asked = this.#asked.get(tab.lane) ?? { notices: new Set(), permissions: new Set() };
    this.#asked.set(tab.lane, asked);
    if (kind === 'permission' && PERMISSIONS.some((name) => name === detail)) asked.permissions.add(detail);
    const notice = noticeOf(tab.id, kind, detail);
    if (notice) dropOldest(asked.notices.add(notice), MAX_NOTICES);
  }

  /** Tells Pillion's `xdg-settings` that the person is behind this navigation, so that Chrome goes on to ask them. */
  #letPass(scheme: string): void {
    if (!this.#protocolsFolder) return;
    const file = path.join(this.#protocolsFolder, `${scheme}.pass`);
    fs.writeFile(file, '').catch(ignoreCodes('ENOENT', 'ENAMETOOLONG')).catch(logError);
    setTimeout(() => fs.unlink(file).catch(ignoreCodes('ENOENT', 'ENAMETOOLONG')).catch(logError), PASS_MS);
  }
}
