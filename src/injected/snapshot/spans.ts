import { clip } from '../../core/text.ts';
import { childrenOf, contains, isElement } from '../tree.ts';
import type { Visibility } from '../visibility.ts';
import { SnapshotNode, textOf } from './snapshot-node.ts';

const MAX_REPEATED = 60;

/** A cell that reaches down into later rows. */
interface Span {
  column: number;
  columns: number;
  rowsLeft: number;
  name: string;
}

/** The states of a cell that covers several columns or rows. A row's only cell has no neighbour to displace. */
export function spanStates(cell: Element): string[] {
  if (!cell.hasAttributes()) return [];
  const [columns, rows] = spanOf(cell);
  const beside = cell.previousElementSibling || cell.nextElementSibling;
  return [...(columns > 1 && beside ? [`colspan=${columns}`] : []), ...(rows > 1 ? [`rowspan=${rows}`] : [])];
}

/** Keeps cells under their headings, by giving each row a line for every cell that reaches into it from above. */
export class RowSpans {
  readonly #bySection = new Map<Element | undefined, Span[]>();

  /** Must be given each drawn row in turn, with the nodes of its cells. */
  fill(row: Visibility, content: SnapshotNode[]): SnapshotNode[] {
    const section = row.parent?.element;
    const above = this.#bySection.get(section)?.filter((span) => span.rowsLeft-- > 0) ?? [];
    if (above.length === 0 && !content.some(({ states }) => states.includes('rowspan='))) {
      this.#bySection.delete(section);
      return content;
    }
    const [filled, left, begun] = [[] as SnapshotNode[], [...content], [] as Span[]];
    let column = 0;
    const addSpanned = ({ name, columns }: Span) => {
      const states = columns > 1 ? `spanned colspan=${columns}` : 'spanned';
      filled.push(new SnapshotNode(row.element, 'cell', name, states, row.inView).set({ slot: ++row.runs }));
    };
    const waiting = [...above];
    for (const cell of childrenOf(row.element).filter(isElement)) {
      if (!cell.checkVisibility()) continue;
      for (let span = waiting[0]; span && span.column <= column; span = waiting[0]) {
        addSpanned(span);
        column = span.column + span.columns;
        waiting.shift();
      }
      const end = left.findLastIndex(({ element }) => contains(cell, element)) + 1;
      const own = left.splice(0, end);
      filled.push(...own);
      const [columns, rows] = spanOf(cell);
      if (rows > 1)
        begun.push({ column, columns, rowsLeft: rows - 1, name: clip(textOf(own).join(' '), MAX_REPEATED) });
      column += columns;
    }
    waiting.forEach(addSpanned);
    this.#bySection.set(
      section,
      [...above, ...begun].sort((a, b) => a.column - b.column),
    );
    return [...filled, ...left];
  }
}

function spanOf(cell: Element): [columns: number, rows: number] {
  if (!(cell instanceof HTMLTableCellElement)) return [Number(cell.ariaColSpan) || 1, Number(cell.ariaRowSpan) || 1];
  // A `rowspan` of 0 reaches to the end of the table's section.
  const { colSpan, rowSpan, parentElement: row } = cell;
  if (rowSpan > 0 || !(row instanceof HTMLTableRowElement)) return [colSpan, rowSpan];
  return [colSpan, (row.parentElement?.childElementCount ?? 1) - row.sectionRowIndex];
}
