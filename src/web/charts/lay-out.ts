import type { Outline } from './outline.ts';
import { type Contents, placeContents, type StateBox } from './place-contents.ts';
import { stack } from './stack.ts';

export const PADDING = 9;
const TITLE_HEIGHT = 26;
export const LINE_HEIGHT = 16;
const GAP = 8;
/** The least room beside a state for the arrows that pass it. */
const MARGIN = 12;

const letterWidth = (letter: string) => (/[ijlft.,: ]/.test(letter) ? 0.36 : /[mwMW]/.test(letter) ? 0.95 : 0.63);
/** The page's font is not known at build time, so this errs on the wide side. */
const textWidth = (text: string, size: number) =>
  Math.ceil([...text].reduce((sum, letter) => sum + letterWidth(letter), 0) * size);

/** Arranges a state's children, from the inside out, to fit `room` pixels across where they can. */
export async function layOut(state: Outline, room: number): Promise<Contents> {
  const parallel = state.type === 'parallel';
  const share = parallel ? room : room - (state.depth === 0 ? MARGIN : 0);
  const boxes = await Promise.all(state.children.map((child) => boxOf(child, share)));
  if (parallel) return shelve(boxes, room);
  if (state.depth > 0) {
    const across = await placeContents(boxes, state.arrows, 'RIGHT');
    return across.width <= room ? across : placeContents(boxes, state.arrows, 'DOWN');
  }
  const widest = Math.max(...boxes.map(({ width }) => width));
  for (const box of boxes) widen(box, widest);
  return stack(boxes, state.arrows);
}

async function boxOf(state: Outline, room: number): Promise<StateBox> {
  const contents = state.children.length > 0 ? await layOut(state, room - 2 * PADDING) : undefined;
  // Deep inside a chart, a description is only a tooltip.
  const described = state.depth === 1 || contents || state.region;
  const lines = described
    ? wrap(state.description ?? '', Math.max(contents?.width ?? 0, Math.min(room - 2 * PADDING, 240)))
    : [];
  const text = Math.max(
    textWidth(state.name, state.depth === 1 ? 13 : 11.5),
    ...lines.map((line) => textWidth(line, 11)),
  );
  const head = TITLE_HEIGHT + lines.length * LINE_HEIGHT + (lines.length > 0 ? 3 : 0);
  const box: StateBox = {
    boxes: [],
    routes: [],
    anywhere: [],
    ...contents,
    state,
    lines,
    x: 0,
    y: 0,
    inset: { x: PADDING, y: head + 2 },
    width: (contents?.width ?? 0) + 2 * PADDING,
    height: contents ? head + 2 + contents.height + PADDING : head,
  };
  widen(box, Math.max(box.width, text + 2 * PADDING));
  return box;
}

function widen(box: StateBox, width: number): void {
  box.inset.x += (width - box.width) / 2;
  box.width = width;
}

/** Parallel regions have no arrows between them, and are set in rows like words. */
function shelve(boxes: StateBox[], room: number): Contents {
  const rows: StateBox[][] = [];
  const widthOf = (row: StateBox[]) => row.reduce((sum, { width }) => sum + width + GAP, -GAP);
  for (const box of boxes) {
    const row = rows.find((row) => widthOf([...row, box]) <= room);
    if (row) row.push(box);
    else rows.push([box]);
  }
  const width = Math.max(...rows.map(widthOf));
  let y = 0;
  for (const row of rows) {
    const spare = (width - widthOf(row)) / row.length;
    const height = Math.max(...row.map((box) => box.height));
    let x = 0;
    for (const box of row) {
      widen(box, box.width + spare);
      Object.assign(box, { x, y, height });
      x += box.width + GAP;
    }
    y += height + GAP;
  }
  return { width, height: y - GAP, boxes, routes: [], anywhere: [] };
}

function wrap(text: string, room: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ').filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, 11) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
