import type { Line, Snapshot } from '../../../../core/page/line.ts';
import type { ScrollPosition, View } from '../../../../core/page/view.ts';
import type { Shown } from './body.ts';
import { labelAt, shorten } from './match-lines.ts';

const TAKES_KEYS = /^(textbox|searchbox|combobox|spinbutton)$/;

/** The effects that no line shows: a resize, a scroll, a selection or a move of the focus. `told` has the other changes. */
export function viewChanges(before: Snapshot, after: Snapshot, told: Shown[]): Shown[] {
  return [...after.views].flatMap(([documentId, view]) => {
    const old = before.views.get(documentId);
    return old ? new ViewChanges(after, documentId, told).between(old, view) : [];
  });
}

/** Compares two views of one document. */
class ViewChanges {
  readonly #lines: Line[];
  readonly #documentId: number;
  readonly #isMain: boolean;
  readonly #told: Shown[];

  constructor({ lines, documentId: main }: Snapshot, documentId: number, told: Shown[]) {
    this.#lines = lines;
    this.#documentId = documentId;
    this.#isMain = documentId === main;
    this.#told = told;
  }

  between(old: View, view: View): Shown[] {
    const resized = this.#isMain && (old.width !== view.width || old.height !== view.height);
    const shown = [
      ...(resized ? [this.#about('viewport', '', `resized width=${view.width} height=${view.height}`)] : []),
      ...view.scrolls.flatMap((position) => this.#scroll(old.scrolls, position)),
      ...this.#selection(old, view),
    ];
    // What a mere click does to the boxes around it is worth telling only if nothing else shows that it worked.
    const isAlone = this.#told.length === 0 && !resized;
    const restyled = view.restyled
      .filter(({ dragged, states }) => isAlone || (dragged && !states.startsWith('restyled')))
      .filter(() => old.presses !== view.presses)
      .flatMap(({ id, isOwnLine, states }) => this.#restyled(id, isOwnLine, states));
    return [...shown, ...restyled, ...this.#focus(old, view, isAlone && shown.length + restyled.length === 0)];
  }

  #scroll(earlier: ScrollPosition[], { id, x, y, maxX, maxY }: ScrollPosition): Shown[] {
    const old = earlier.find((each) => each.id === id);
    if (!old || (old.x === x && old.y === y)) return [];
    const states = `scrolled${old.x === x ? '' : ` x=${x} maxX=${maxX}`}${old.y === y ? '' : ` y=${y} maxY=${maxY}`}`;
    if (id !== undefined) return this.#lineAt(this.#indexOf(id), states);
    if (this.#isMain) return [this.#about('viewport', '', states)];
    // A frame's lines follow the line of its element.
    return this.#lineAt(this.#lines.findIndex(({ documentId }) => documentId === this.#documentId) - 1, states);
  }

  #selection({ selection: old }: View, { selection }: View): Shown[] {
    if (selection === old) return [];
    if (selection) return [this.#about('selection', selection, '')];
    return this.#told.length === 0 ? [this.#about('selection', '', 'cleared')] : [];
  }

  /** The focus goes without saying on a control that has changed, or on a button that was just pressed. */
  #focus({ focus: old }: View, { focus }: View, isAlone: boolean): Shown[] {
    if (focus?.id === old?.id) return [];
    const id = (focus ?? old)?.id;
    const index = this.#indexOf(id);
    const isTold = this.#told.some(({ line }) => line.id === id && line.documentId === this.#documentId);
    if (!focus) return isAlone ? this.#lineAt(index, 'blurred') : [];
    const isNews = focus.pressed ? isAlone && TAKES_KEYS.test(this.#lines[index]?.role ?? '') : !isTold;
    return isNews ? this.#lineAt(index, 'focused') : [];
  }

  #restyled(id: number | undefined, isOwnLine: boolean, states: string): Shown[] {
    const index = this.#indexOf(id);
    if (isOwnLine) return this.#lineAt(index, states);
    return [this.#about('group', index < 0 ? '' : shorten(labelAt(this.#lines, index)), states)];
  }

  #indexOf(id: number | undefined): number {
    return this.#lines.findIndex((line) => line.id === id && line.documentId === this.#documentId);
  }

  #lineAt(index: number, states: string): Shown[] {
    const line = this.#lines[index];
    if (!line) return [];
    const name = line.role === 'textbox' ? line.name : shorten(labelAt(this.#lines, index));
    return [{ line: { ...line, depth: 0, name, states: `${line.states} ${states}`.trim() }, mark: '~' }];
  }

  #about(role: string, name: string, states: string): Shown {
    return { line: { depth: 0, role, name, states, flags: 0, id: 0, place: 0, documentId: 0 }, mark: '~' };
  }
}
