/** One line of a report's body. */
export interface Line {
  depth: number;
  /** An ARIA role, `clickable`, or `text`. */
  role: string;
  name: string;
  /** Written out already, with the page's words quoted. */
  states: string;
  flags: number;
  /** What the line means, in its frame. It changes when the element comes to stand for something else. */
  id: number;
  /** Where the line is, in its frame. It stays when only the words change. */
  place: number;
  /** Numbers the document that `id` and `place` belong to. */
  documentId: number;
}

/** A line as the page sends it. An `iframe` line ends with the id of its frame. */
export type PackedLine = [
  depth: number,
  role: string,
  name: string,
  states: string,
  flags: number,
  id: number,
  place: number,
  frame?: string,
];

/** The line shows its ref unasked. In the answer to a query, every line does. */
export const HAS_REF = 1;
export const IN_VIEW = 2;
export const MODAL = 4;
/** A row, card or list item: what tells its controls from their twins. */
export const ITEM = 8;

/** The roles of the elements that a person operates. */
export const CONTROLS = new Set(
  'button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton scrollbar tab menuitem menuitemcheckbox menuitemradio treeitem gridcell clickable'.split(
    ' ',
  ),
);

/** The index just past the last line under `lines[index]`. */
export function endOf(lines: Line[], index: number): number {
  const depth = lines[index]?.depth ?? 0;
  let end = index + 1;
  while ((lines[end]?.depth ?? -1) > depth) end++;
  return end;
}

/** For each line, the index of the line that it stands under, or -1. */
export function parentsOf(lines: Line[]): number[] {
  const open: number[] = [];
  return lines.map(({ depth }, index) => {
    open[depth] = index;
    return depth === 0 ? -1 : (open[depth - 1] ?? -1);
  });
}

export function ancestorsOf(parents: number[], index: number): number[] {
  const parent = parents[index] ?? -1;
  return parent < 0 ? [] : [...ancestorsOf(parents, parent), parent];
}
