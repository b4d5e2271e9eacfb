/** A run of text as pdf.js gives it, in the order of drawing. */
export interface Run {
  str: string;
  /** `ttb` for vertical writing. */
  dir: string;
  transform: number[];
  width: number;
  hasEOL: boolean;
  monospace: boolean;
}

/** Positions are measured along and across the text's own direction, so that a rotated page needs no other rule. */
interface Line {
  text: string;
  start: number;
  end: number;
  baseline: number;
  size: number;
  angle: number;
  /** The width of one character, if the line starts in a monospace font. */
  pitch?: number;
}

// These are multiples of the font's size.
const WORD_GAP = 0.15;
const COLUMN_GAP = 1.5;
const PARAGRAPH_GAP = 1.7;
const SCRIPT_SIZE = 0.85;

const MIN_SIZE = 1;
const PROSE_LENGTH = 30;
/** A font that does not say what its glyphs mean gives characters like these. */
const MEANINGLESS = /[^\P{Cc}\n\t]|[\p{Co}\ufffd]/gu;

/** Joins a page's runs into lines and paragraphs. A tab separates columns. A page of meaningless glyphs gives none. */
export function paragraphsOf(runs: Run[]): string[] {
  const paragraphs = withRowsJoined(grouped(linesOf(runs))).map(textOf);
  const all = paragraphs.join('');
  if (all.replace(MEANINGLESS, '').length < all.length * 0.7) return [];
  return paragraphs.map((text) => text.replace(MEANINGLESS, '\ufffd'));
}

function linesOf(runs: Run[]): Line[] {
  const lines: Line[] = [];
  let [ended, spaced] = [false, false];
  for (const run of runs) {
    const [next, last] = [lineOf(run), lines.at(-1)];
    if (!run.str.trim() || next.size < MIN_SIZE) {
      ended ||= run.hasEOL;
      spaced ||= run.str !== '';
      continue;
    }
    if (last && (run.dir === 'ttb' ? !ended : continues(last, next, ended))) extend(last, next, spaced, run.dir);
    else lines.push(next);
    [ended, spaced] = [run.hasEOL, false];
  }
  return lines;
}

function lineOf({ str, transform: [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0], width, monospace }: Run): Line {
  const angle = Math.atan2(b, a);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const start = x * cos + y * sin;
  const pitch = monospace ? width / str.length : undefined;
  return { text: str, start, end: start + width, baseline: y * cos - x * sin, size: Math.hypot(c, d), angle, pitch };
}

function continues(line: Line, next: Line, ended: boolean): boolean {
  const size = Math.max(line.size, next.size);
  // pdf.js also ends a line where the text is only raised or lowered.
  return (
    Math.abs(next.baseline - line.baseline) < size * 0.7 && line.angle === next.angle && !(ended && next.end < line.end)
  );
}

function extend(line: Line, next: Line, spaced: boolean, direction: string): void {
  const gap = direction === 'ttb' ? 0 : Math.max(next.start - line.end, line.start - next.end) / line.size;
  const rise = direction === 'ttb' ? 0 : (next.baseline - line.baseline) / line.size;
  const raised = next.size < line.size * SCRIPT_SIZE && rise > 0.2 && gap < COLUMN_GAP;
  const lowered = next.size < line.size * SCRIPT_SIZE && rise < -0.1 && gap < WORD_GAP;
  const words = /^[\p{L}\p{N}]+$|^.$/u.test(next.text) ? next.text : `(${next.text})`;
  const separator = gap > COLUMN_GAP ? '\t' : spaced || gap > WORD_GAP ? ' ' : '';
  line.text += raised ? `^${words}` : lowered ? `_${words}` : separator + next.text;
  line.start = Math.min(line.start, next.start);
  line.end = Math.max(line.end, next.end);
  // A line may begin with a footnote's small number.
  if (next.size * SCRIPT_SIZE > line.size) Object.assign(line, { size: next.size, baseline: next.baseline });
}

function grouped(lines: Line[]): Line[][] {
  const paragraphs: Line[][] = [];
  for (const line of lines) {
    const last = paragraphs.at(-1)?.at(-1);
    const drop = last ? (last.baseline - line.baseline) / Math.min(last.size, line.size) : 0;
    if (drop > 0 && drop < PARAGRAPH_GAP) paragraphs.at(-1)?.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/**
 * A form or a table is often drawn column by column, which would part each label from its value. So a line joins an
 * earlier one at the same height, unless either is running text, whose columns are read one after the other.
 */
function withRowsJoined(paragraphs: Line[][]): Line[][] {
  const rows = new Map<string, Line[]>();
  const rowAt = ({ angle, baseline }: Line, offset: number) => `${angle} ${Math.round(baseline) + offset}`;
  const joined = new Set<Line>();
  for (const line of paragraphs.filter((lines) => !isProse(lines)).flat()) {
    const row = [0, -1, 1].map((offset) => rows.get(rowAt(line, offset))).find(Boolean);
    if (!row) rows.set(rowAt(line, 0), [line]);
    else if (row.every(({ start, end }) => line.start >= end || line.end <= start)) {
      row.push(line);
      joined.add(line);
    }
  }
  for (const row of rows.values()) {
    const cells = row.toSorted((a, b) => a.start - b.start);
    Object.assign(row[0] ?? {}, { text: cells.map(({ text }) => text).join('\t'), start: cells[0]?.start });
  }
  return paragraphs.map((lines) => lines.filter((line) => !joined.has(line))).filter(({ length }) => length > 0);
}

function isProse(lines: Line[]): boolean {
  const long = lines.filter(({ text }) => text.length >= PROSE_LENGTH && !text.includes('\t'));
  return lines.length > 1 && long.length * 2 >= lines.length;
}

/** Code is indented by its position on the page, not by spaces. */
function textOf(lines: Line[]): string {
  const margin = lines.reduce((least, { start, pitch }) => (pitch ? Math.min(least, start) : least), Infinity);
  const indent = ({ start, pitch }: Line) => (pitch ? Math.min(80, Math.round((start - margin) / pitch)) : 0);
  return lines.map((line) => ' '.repeat(Math.max(0, indent(line))) + line.text).join('\n');
}
