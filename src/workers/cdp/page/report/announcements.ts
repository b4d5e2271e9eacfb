import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { Announcement } from '../../../../core/page/view.ts';
import { quote } from '../../../../core/text.ts';
import { ignoreInterrupted, ignoreStale } from '../../connection/errors.ts';
import { visibilityOfFrame } from '../../services/walls/measure.ts';
import type { Frame } from '../../targets/frames.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { Tab } from '../../targets/tab.ts';

const MAX_LINES = 5;
const MAX_DOCUMENTS = 50;

interface Heard extends Announcement {
  /** A reply has shown it, or none may. */
  told: boolean;
  /** It is not yet known whether its frame is visible. */
  held?: boolean;
}

/** Keeps what a tab's alerts, live regions and toasts have shown, even past their document, until a reply tells it. */
export class Announcements {
  readonly #tab: Tab;
  readonly #isRecorded: () => boolean;
  readonly #documents = new Map<InjectedScript, Heard[]>();
  readonly #followed = new WeakSet<InjectedScript>();

  constructor(tab: Tab, isRecorded: () => boolean) {
    this.#tab = tab;
    this.#isRecorded = isRecorded;
    tab.events.on('frameNavigated', ({ frameId, isMain }) => {
      const frame = tab.frames.get(frameId);
      const known = isMain || [...this.#documents.keys()].some((injected) => injected.frame.id === frameId);
      if (frame && known) tab.injected(frame).then((injected) => this.#follow(injected), ignoreInterrupted);
    });
  }

  /** Takes in a document's announcements as a report's snapshot found them. `seen` says whether the report shows one. */
  noteSnapshot(injected: InjectedScript, announcements: Announcement[], seen: (text: string) => boolean): void {
    this.#follow(injected);
    for (const each of this.#merge(injected, announcements)) each.told ||= each.shown && seen(each.text);
  }

  /** The head's lines for what no reply has shown, and the page no longer does. */
  take(): string[] {
    const texts = new Set<string>();
    for (const [{ frame }, heard] of this.#documents)
      for (const each of heard.filter(
        ({ told, held, shown }) => !told && !held && !(shown && this.#isPresent(frame)),
      )) {
        each.told = true;
        texts.add(each.text);
      }
    const lines = [...texts].slice(-MAX_LINES).map((text) => `announced ${quote(text, 300)}`);
    return texts.size > MAX_LINES ? [`announced ${texts.size - MAX_LINES} earlier -- not kept`, ...lines] : lines;
  }

  #isPresent(frame: Frame): boolean {
    return this.#tab.frames.get(frame.id) === frame;
  }

  #follow(injected: InjectedScript): void {
    // Which local files may be shown depends on the client, which is not known between calls.
    if (this.#followed.has(injected) || injected.frame.url.startsWith('file:')) return;
    this.#followed.add(injected);
    this.#merge(injected, []);
    injected.longPoll('nextAnnouncements', [], (announcements) => {
      void this.#hear(injected, announcements);
      return true;
    });
  }

  async #hear(injected: InjectedScript, announcements: Announcement[]): Promise<void> {
    const known = new Set(this.#documents.get(injected));
    const fresh = this.#merge(injected, announcements).filter((each) => !known.has(each) && !each.told);
    if (fresh.length === 0 || injected.frame.parentId === undefined) return;
    // A document cannot tell whether its frame is hidden. Until that is known, what it has shown is held back.
    for (const each of fresh) each.held = true;
    const { visible = false } = (await visibilityOfFrame(this.#tab, injected.frame).catch(ignoreStale)) ?? {};
    for (const each of fresh) Object.assign(each, { held: false, told: each.told || !visible });
  }

  /** A list may arrive after a newer one, so nothing that is gone comes back, and nothing newer than the list is lost. */
  #merge(injected: InjectedScript, announcements: Announcement[]): Heard[] {
    const known = this.#documents.get(injected) ?? [];
    const [newest, newestKnown] = [announcements.at(-1)?.id ?? 0, known.at(-1)?.id ?? 0];
    const heard = announcements.flatMap((each): Heard[] => {
      const old = known.find(({ id }) => id === each.id);
      if (old) return [Object.assign(old, { shown: old.shown && each.shown })];
      return each.id > newestKnown ? [{ ...each, told: !this.#isRecorded() }] : [];
    });
    heard.push(...known.filter(({ id }) => id > newest));
    this.#documents.delete(injected);
    dropOldest(this.#documents.set(injected, heard), MAX_DOCUMENTS);
    return heard;
  }
}
