import type { PageMarks } from '../../core/walls/measurement.ts';
import type { LoginOdds } from '../../core/walls/sign-in.ts';
import { WALLS } from '../../core/walls/table.ts';
import { findFields } from './find-fields.ts';
import { isReadable } from './is-readable.ts';
import { isVisible } from './is-visible.ts';
import { plain } from './plain.ts';

export type Probe = ReturnType<typeof makeProbe>;

const wanted = {
  ids: WALLS.flatMap(({ ids = [] }) => ids),
  titles: WALLS.flatMap(({ titled }) => titled?.[0].source ?? []).join('|'),
};

/** These are sent as text, so none may use anything outside itself that it is not handed. */
const parts = { plain, isVisible, isReadable, findFields };
const partsSource = Object.entries(parts).map(([name, part]) => `${name}: ${part}`);

/** An expression whose value is the probe. */
export const PROBE_SOURCE = `(${makeProbe})(${JSON.stringify(wanted)}, { ${partsSource.join(', ')} })`;

function makeProbe({ ids, titles }: typeof wanted, given: typeof parts) {
  const visible = (element: Element) => given.isVisible(element, given.plain);
  const fields = () => given.findFields(visible, given.plain);
  const suspectTitle = new RegExp(titles, 'i');
  // A live list remembers its answer until the document changes.
  const headings = document.getElementsByTagName('h1');

  /** Vendors also draw their element in a blank frame of the page's own. */
  const visibleIds = (view: Window): string[] => {
    const found = ids.filter((id) => {
      const element = view.document.getElementById(id);
      return element && visible(element);
    });
    for (let index = 0; index < view.length; index++) {
      const child = view[index];
      // A window of another origin shows no prototype.
      if (!child || !Object.getPrototypeOf(child)) continue;
      const inside = visibleIds(child);
      if (inside.length > 0 && child.frameElement && visible(child.frameElement)) found.push(...inside);
    }
    return found;
  };

  return {
    /** On an ordinary page this is a few look-ups by id, with no layout and no walk. */
    marks(odds: LoginOdds): PageMarks & { readyState: DocumentReadyState } {
      const title = document.title.slice(0, 200);
      const heading = headings[0]?.textContent?.trim().slice(0, 200) ?? '';
      const noteHostCandidate = suspectTitle.test(title) || suspectTitle.test(heading);
      const source = noteHostCandidate
        ? {
            scripts: Array.from(document.scripts, ({ text }) => text.slice(0, 5000)).join('\n'),
            text: document.body?.textContent.slice(0, 5000) ?? '',
          }
        : undefined;
      const hasContent = odds !== 'none' && given.isReadable(given.plain);
      const fieldsMatter = odds === 'likely' || (odds === 'possible' && !hasContent);
      return {
        title,
        heading,
        ids: visibleIds(window),
        source,
        readable: hasContent,
        fields: fieldsMatter ? fields() : [],
        readyState: document.readyState,
      };
    },

    fields,

    /** `answered` is missing if this document has no such field. The nearest one counts: a page may have two widgets. */
    frame(owner: Element, answer: string | undefined): { visible: boolean; answered?: boolean } {
      if (!visible(owner)) return { visible: false };
      let box: ParentNode | undefined = owner;
      while (answer && box) {
        const found = box.querySelectorAll<HTMLInputElement>(`[name="${answer}"], [id^="${answer}"]`);
        if (found.length > 0) return { visible: true, answered: [...found].some(({ value }) => !!value) };
        const parent: ParentNode | undefined = box.parentNode ?? (box as Partial<ShadowRoot>).host;
        box = parent && given.plain(parent);
      }
      return { visible: true };
    },

    /** Chrome's own "user gesture" is no use here: Playwright sets it whenever it so much as reads the page. */
    nextInput: () =>
      new Promise<void>((resolve) => {
        const listening = new AbortController();
        const heard = ({ isTrusted }: Event) => {
          if (!isTrusted) return;
          listening.abort();
          resolve();
        };
        for (const type of ['pointerdown', 'keydown'])
          addEventListener(type, heard, { capture: true, passive: true, signal: listening.signal });
      }),
  };
}
