import type { Content, Part } from '../../../../core/page/content.ts';
import type { Block } from './block.ts';

/** A spanning cell of up to this length is repeated in each row, so that a row can be read alone. */
const MAX_REPEATED = 200;
const LONG_TABLE = 5;
const MAX_COLUMN_SPAN = 50;
/** How many cells spans may add for each real one, so that a page cannot make a small table vast. */
const SPAN_BUDGET = 50;

/** Separates a table's rows from its other content, such as a caption. */
export function rowsOf(table: Part): { rows: Part[]; rest: Content[] } {
  const rest: Content[] = [];
  const gather = (contents: Content[], kind: 'row' | 'cell', found: Part[] = []) => {
    for (const content of contents) {
      if (typeof content !== 'string' && content.kind === kind) found.push(content);
      else if (typeof content !== 'string' && /^(block|strip)$/.test(content.kind) && holds(content, kind))
        gather(content.kids, kind, found);
      else if (kind === 'row') rest.push(content);
      else if (typeof content !== 'string' || content.trim()) found.push({ kind, kids: [content] });
    }
    return found;
  };
  const rows = gather(table.kids, 'row').map((row) => ({ ...row, kids: gather(row.kids, 'cell') }));
  return { rows: inOrder(rows), rest };
}

/** A grid may draw its rows in any order, and one row in several parts. */
function inOrder(rows: (Part & { kids: Part[] })[]): Part[] {
  if (!rows.every(({ index }) => index)) return rows;
  const byIndex = (a: Part, b: Part) => (a.index ?? 0) - (b.index ?? 0);
  const merged = new Map<number | undefined, Part[]>();
  for (const { index, kids } of rows.sort(byIndex)) merged.set(index, [...(merged.get(index) ?? []), ...kids]);
  return [...merged.values()].map((cells) => ({ kind: 'row', kids: cells.sort(byIndex) }));
}

/** Whether a table is only there for layout, and reads better as plain content. */
export function isLayout(rows: Part[]): boolean {
  const headed = rows.some((row) => cellsOf(row).some(({ header }) => header));
  if (rows.length === 0 || rows.some((row) => holds(row, 'table'))) return true;
  return !headed && (rows.every(({ kids }) => kids.length <= 1) || rows.some((row) => holds(row, 'heading')));
}

export function tableBlocks(rows: Part[], cellText: (cell: Part) => string, plain: boolean): Block[] {
  const whole = gridOf(rows, cellText);
  const grid = withoutEmptyColumns(whole);
  const filled = (cells: string[]) => cells.some(Boolean);
  if (plain) return grid.filter(filled).map((cells, index) => ({ text: cells.join('\t').trimEnd(), tight: index > 0 }));
  if (!grid.some(filled)) return [];

  const width = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
  const isHeader = (row: Part, at: number) =>
    cellsOf(row).every(({ header }, column) => header || (column === 0 && !whole[at]?.[0]));
  const bodyStart = rows.findIndex((row, at) => !isHeader(row, at));
  const headers = grid.slice(0, bodyStart < 0 ? 1 : bodyStart);
  // Markdown requires exactly one header row.
  const titles = Array.from({ length: width }, (_, column) =>
    [...new Set(headers.map((cells) => cells[column]).filter(Boolean))].join(' / '),
  );
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const tableHeader = `${line(titles)}\n${line(titles.map(() => '---'))}`;
  const padded = (cells: string[]) =>
    width > MAX_COLUMN_SPAN ? cells : titles.map((_, column) => cells[column] ?? '');
  const body = grid.slice(headers.length).filter(filled);
  return [{ text: tableHeader }, ...body.map((cells) => ({ text: line(padded(cells)), tight: true, tableHeader }))];
}

/** In a long table, a column with no heading and nothing in it is only there for spacing or for hidden controls. */
function withoutEmptyColumns(grid: string[][]): string[][] {
  if (grid.length < LONG_TABLE) return grid;
  const used = new Set(grid.flatMap((cells) => cells.flatMap((text, column) => (text ? column : []))));
  return grid.map((cells) => cells.filter((_, column) => used.has(column)));
}

function gridOf(rows: Part[], cellText: (cell: Part) => string): string[][] {
  const grid = rows.map((): string[] => []);
  let budget = rows.reduce((sum, { kids }) => sum + kids.length * SPAN_BUDGET, 0);
  let width = 0;
  rows.forEach((row, top) => {
    const own = grid[top] ?? [];
    let left = 0;
    for (const cell of cellsOf(row)) {
      while (own[left] !== undefined) left++;
      width = Math.max(width, left + 1);
      const text = cellText(cell);
      const [across, down] = budget > 0 ? (cell.span ?? [1, 1]) : [1, 1];
      const copy = text.length <= MAX_REPEATED ? text : '';
      for (let at = top; at < top + (down || rows.length) && (at === top || !rows[at]?.first); at++) {
        const cells = grid[at];
        if (!cells) break;
        for (let step = 0; step < Math.min(across, MAX_COLUMN_SPAN); step++, budget--)
          cells[left + step] = step === 0 || cell.header ? copy : '';
      }
      own[left] = text;
    }
  });
  // Drops the columns that only an oversized span has added.
  return grid.map((cells) => Array.from(cells.slice(0, width), (text) => text ?? ''));
}

function cellsOf({ kids }: Part): Part[] {
  return kids.filter((kid) => typeof kid !== 'string');
}

function holds({ kids }: Part, kind: Part['kind']): boolean {
  return kids.some((kid) => typeof kid !== 'string' && (kid.kind === kind || holds(kid, kind)));
}
