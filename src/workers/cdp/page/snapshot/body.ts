import { HAS_REF, IN_VIEW, type Line } from '../../../../core/page/line.ts';
import { quote } from '../../../../core/text.ts';

export const BODY_LIMIT = 16_000;
const MAX_INDENT = 40;
const MIN_REPEATS = 20;

/** A line as a report shows it. */
export interface Shown {
  line: Line;
  mark?: '+' | '-' | '~';
  /** It gets a ref even if it is only text. */
  withRef?: boolean;
  /** A further line with the same mark, which counts the lines that this one stands for. */
  note?: string;
}

export interface LineWindow {
  offset?: number;
  limit?: number;
  /** Says how to get the rest, which starts at `next`. */
  rest?(next: number): string;
}

/** Writes a report's body. Only the lines that fit get refs, so refs stay short on a long page. */
export function renderBody(shown: Shown[], refOf: (line: Line) => string, window: LineWindow = {}): string {
  const { offset = 0, limit = BODY_LIMIT, rest = (next) => howToContinue(shown, next) } = window;
  const texts: string[] = [];
  let length = 0;
  let next = offset;
  for (let each = shown[next]; each; each = shown[next]) {
    const own = renderLine(each, refOf);
    const repeats = repeatsOf(shown, next, refOf);
    const note =
      repeats.length > 0 ? `repeated ${repeats.length} times -- as ${repeats[0]} to ${repeats.at(-1)}` : each.note;
    const text = note ? `${own}\n${each.mark ? `${each.mark} ` : ''}${note}` : own;
    length += text.length + 1;
    if (length > limit - 100 && texts.length > 0) break;
    texts.push(text);
    next += 1 + repeats.length;
  }
  if (next < shown.length) texts.push(`more ${shown.length - next} lines -- ${rest(next)}`);
  return texts.join('\n');
}

/**
 * The refs of the lines that directly follow a wordless control and look the same, as the squares of a chart do. There
 * are none unless they are many and numbered in order, so that the first and the last name them all.
 */
function repeatsOf(shown: Shown[], at: number, refOf: (line: Line) => string): string[] {
  const first = shown[at];
  if (!first || first.line.name || first.note || !(first.line.flags & HAS_REF)) return [];
  const { depth, role, states } = first.line;
  const isSame = (index: number) => {
    const { line, mark, note } = shown[index] ?? {};
    const alike = line?.depth === depth && line.role === role && line.states === states && !line.name;
    return alike && mark === first.mark && !note && (shown[index + 1]?.line.depth ?? 0) <= depth;
  };
  const refs: string[] = [];
  const start = Number(refOf(first.line).slice(1));
  for (let line = shown[at + 1]?.line; line && isSame(at + 1 + refs.length); line = shown[at + 1 + refs.length]?.line) {
    if (refOf(line) !== `e${start + 1 + refs.length}`) break;
    refs.push(refOf(line));
  }
  return refs.length >= MIN_REPEATS ? refs : [];
}

/** Also gives the viewport's offset if the page is scrolled past the cut. */
function howToContinue(shown: Shown[], next: number): string {
  const onScreen = shown.flatMap(({ line }, index) => (line.flags & IN_VIEW ? index : []));
  const past = onScreen.filter((index) => index >= next);
  const far = past.length > onScreen.length / 2 && past[0] !== next;
  return `observe with offset=${next}, or with a query${far ? `; the screen is at offset=${past[0]}` : ''}`;
}

function renderLine({ line, mark, withRef }: Shown, refOf: (line: Line) => string): string {
  const { depth, role, name, states, flags } = line;
  const ref = withRef || flags & HAS_REF ? `${refOf(line)} ` : '';
  const quoted = quote(name, Number.POSITIVE_INFINITY);
  const what = role === 'text' && !ref ? quoted : name ? `${role} ${quoted}` : role;
  return `${mark ? `${mark} ` : ''}${' '.repeat(Math.min(depth, MAX_INDENT))}${ref}${what}${states && ` ${states}`}`;
}
