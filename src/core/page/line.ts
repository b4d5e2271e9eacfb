import type { View } from './view.ts';

/** One line of a report's body. */
export interface Line {
  depth: number;
  /** An ARIA role, `clickable`, or `text`. */
  role: string;
  name: string;
  /** The states as the report prints them, with any text from the page already quoted. */
  states: string;
  /** More states, one on each line, which a query searches and shows: tooltips, and the rest of a long list's options. */
  extra?: string;
  flags: number;
  /** Identifies what the line means, within its document. It changes if the element comes to mean something else. */
  id: number;
  /** Identifies the line's DOM node, within its document. It stays the same when only the text changes. */
  place: number;
  /** Identifies the document that `id` and `place` belong to. */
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
  extra?: string | null,
  frame?: string,
];

/** The line always shows its ref. Other lines show theirs only in the answer to a query. */
export const HAS_REF = 1;
export const IN_VIEW = 2;
export const MODAL = 4;
/** The line is a row, card or list item, whose text distinguishes its controls from identical ones elsewhere. */
export const ITEM = 8;

/** The state of the text lines that hold the rest of a field's long value. */
export const CONTINUED = 'continued';

/** The states of a line that holds content which the page draws only once it is scrolled to. */
export const UNDRAWN = ['partial', 'partialColumns', 'transparent', 'clipped'] as const;
export type Undrawn = (typeof UNDRAWN)[number];

/** The roles of the elements that a person operates. */
export const CONTROLS = new Set(
  'button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton scrollbar tab menuitem menuitemcheckbox menuitemradio treeitem gridcell clickable'.split(
    ' ',
  ),
);

/** The index just past the last descendant of `lines[index]`. */
export function endOf(lines: Line[], index: number): number {
  const depth = lines[index]?.depth ?? 0;
  let end = index + 1;
  while ((lines[end]?.depth ?? -1) > depth) end++;
  return end;
}

/** For each line, the index of its parent line, or -1. */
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

/** A whole tab's lines at one moment. */
export interface Snapshot {
  lines: Line[];
  title: string;
  /** The view of each document, by its `documentId`. */
  views: Map<number, View>;
  /** Names the main document, so it changes with each navigation. */
  documentId: number;
}
