import { type Content, rawText } from '../../core/page/content.ts';
import { nextFrame } from '../settling/clock.ts';
import { closest } from '../tree.ts';
import {
  isScrolledByScript,
  MARGIN_PX,
  type Row,
  rangeOf,
  rowsOf,
  scrollerOf,
  sizeOf,
  surveyPane,
  windowOf,
} from './survey.ts';

/** How long a list gets to draw the rows that came into view. */
const DRAW_MS = 1500;
/** How long rows that all read the same get to stop being placeholders. */
const PLACEHOLDER_MS = 700;
/** A pane with a clock or a ticker in it never stops changing. */
const MAX_BUSY_FRAMES = 12;
const WHEEL_MS = 300;
const MAX_WHEEL_TURNS = 12;
/** A feed that loads more whenever it nears its end is followed only to this multiple of its first length. */
const MAX_GROWTH = 3;

/** One list of a pane. A grid with pinned columns has several, side by side. */
export interface List {
  element: Element;
  read(row: Element): Content[];
  contents: Content[];
  /** The last row that was taken, with its place in the scroll range. */
  last?: { text: string; start: number; end: number };
}

/** Scrolls a pane from its start to its end, and keeps the content of each row that it draws on the way. */
export class RowCollector {
  readonly lists: List[];
  /** The length of the text so far, without its spaces. */
  characters = 0;
  complete = false;
  readonly began = performance.now();
  readonly #pane: Element;
  readonly #main: List;
  readonly #byScript: boolean;
  readonly #firstPosition: number;
  readonly #firstLength: number;
  /** How many pixels the pane moves for each that a wheel event asks for. */
  #wheelGain = 1;
  #started = false;
  readonly #pinned = new WeakSet<Element>();

  constructor(pane: Element, lists: [List, ...List[]]) {
    this.#pane = pane;
    this.lists = lists;
    this.#main = lists.reduce((a, b) => (b.element.clientWidth > a.element.clientWidth ? b : a));
    this.#byScript = isScrolledByScript(pane);
    this.#firstPosition = this.#position();
    this.#firstLength = sizeOf(this.#range());
  }

  /** The share of the list that has been collected, from 0 to 1. */
  get share(): number {
    return Math.min(1, (this.#main.last?.end ?? 0) / sizeOf(this.#range()));
  }

  /** Takes the rows that are drawn, and scrolls on. Returns whether there may be more. */
  async step(): Promise<boolean> {
    if (!this.#started) return this.#start();
    const main = this.#main;
    const { height } = this.#window();
    const hasFresh = () => this.#freshRows(main).length > 0;
    await untilStill(this.#pane);
    if (!hasFresh() && !(main.last && this.#room('after') === 0) && (await until(DRAW_MS, hasFresh)))
      await untilStill(this.#pane);
    if (!hasFresh()) return this.#finish();
    const filled = await until(PLACEHOLDER_MS, () => !arePlaceholders(this.#freshRows(main)));
    if (!filled && this.#freshRows(main).every(({ element }) => !textOf(element))) return false;
    for (const list of this.lists) this.#take(list);
    const { start = 0, end = 0 } = main.last ?? {};
    if (end > MAX_GROWTH * this.#firstLength) return false;
    // The last row stays in view, so that the next step can tell where it left off.
    await this.#scrollTo(Math.max(start, end - height / 2));
    return true;
  }

  async restore(): Promise<void> {
    await this.#scrollTo(this.#firstPosition);
  }

  async #start(): Promise<boolean> {
    this.#started = true;
    const gap = surveyPane(this.#pane, 'y').gaps.find(
      ({ list, side }) => list === this.#main.element && side === 'before',
    );
    if (!gap) return true;
    await this.#scrollTo(gap.start - this.#range().start);
    return (await until(DRAW_MS, () => this.#room('before') === 0)) || this.#room('before') < this.#window().height / 2;
  }

  /** Ends the collection, because the last row is in view and none has followed it. */
  #finish(): false {
    // Editors leave up to a screen of room after their last line.
    const room = this.#room('after');
    const taken = (this.#main.last?.end ?? -Infinity) + MARGIN_PX;
    const noneLeft = rowsOf(this.#main.element).every((row) => this.#placeOf(row).start < taken);
    this.complete = noneLeft && (room === 0 || room <= this.#window().height + MARGIN_PX);
    return false;
  }

  #take(list: List): void {
    for (const row of this.#freshRows(list)) {
      const contents = list.read(row.element);
      list.contents.push(...contents);
      this.characters += rawText(contents).replace(/\s/g, '').length;
      if (getComputedStyle(row.element).position === 'sticky') this.#pinned.add(row.element);
      else list.last = { text: textOf(row.element), start: row.start, end: row.end };
    }
  }

  /** The rows that follow on from the last one taken, with their places in the scroll range. */
  #freshRows(list: List): Row[] {
    this.#findAgain(list);
    const rows = rowsOf(list.element)
      .filter(({ element }) => !this.#pinned.has(element))
      .map((row) => this.#placeOf(row));
    const { top, height } = this.#window();
    const taken = endOfTaken(list, rows, height);
    const fresh: Row[] = [];
    let reached = taken;
    for (const row of rows.filter(({ start, end }) => end > 0 && (start + end) / 2 > (taken ?? -Infinity))) {
      // A list may also draw a far row, such as the one that has the focus.
      if (reached !== undefined && row.start > reached + Math.max(MARGIN_PX, sizeOf(row))) break;
      // What a script-scrolled pane cuts off counts as unseen, and could not be read.
      if (this.#byScript && row.start > top + height - Math.min(sizeOf(row), height) / 2) break;
      fresh.push(row);
      reached = Math.max(reached ?? row.end, row.end);
    }
    return fresh;
  }

  /** Follows a list that the page has replaced with a new element. */
  #findAgain(list: List): void {
    const { isConnected, localName, className } = list.element;
    if (isConnected) return;
    const alike = [...this.#pane.querySelectorAll(localName)].filter((other) => other.className === className);
    list.element = alike.sort((a, b) => b.childElementCount - a.childElementCount)[0] ?? list.element;
  }

  /** How many pixels the list has left blank on one side of its rows. */
  #room(side: 'before' | 'after'): number {
    this.#findAgain(this.#main);
    const { gaps } = surveyPane(this.#pane, 'y');
    return Math.max(0, ...gaps.filter((gap) => gap.list === this.#main.element && gap.side === side).map(sizeOf));
  }

  async #scrollTo(position: number): Promise<void> {
    if (!this.#byScript) {
      scrollerOf(this.#pane).scrollTo({ top: position, behavior: 'instant' });
      return nextFrame();
    }
    for (let turn = 0; turn < MAX_WHEEL_TURNS && Math.abs(position - this.#position()) > 2; turn++) {
      const from = this.#position();
      const deltaY = (position - from) / this.#wheelGain;
      const { x, y, width, height } = this.#pane.getBoundingClientRect();
      const target = closest(this.#main.element, (each) => each.isConnected) ?? this.#pane;
      const at = { clientX: x + width / 2, clientY: y + height / 2 };
      // Some editors read only the older `wheelDeltaY`, which Chrome fills in for real events alone.
      const turned = { deltaY, wheelDeltaY: -deltaY };
      target.dispatchEvent(
        new WheelEvent('wheel', { ...turned, ...at, bubbles: true, cancelable: true, composed: true }),
      );
      await nextFrame();
      if (!(await until(WHEEL_MS, () => this.#position() !== from))) return;
      // A turn that ends at the list's end moves less than it would, so only the first one is measured.
      if (this.#wheelGain === 1) this.#wheelGain = Math.min(4, Math.max(0.25, (this.#position() - from) / deltaY));
    }
  }

  #range() {
    return rangeOf(this.#pane, 'y', this.#main.element);
  }

  #position(): number {
    return windowOf(this.#pane, 'y').start - this.#range().start;
  }

  #window() {
    return { top: this.#position(), height: sizeOf(windowOf(this.#pane, 'y')) };
  }

  #placeOf({ element, start, end }: Row): Row {
    const origin = this.#range().start;
    return { element, start: start - origin, end: end - origin };
  }
}

/** Where the rows taken so far end now. A list that measures its rows as it draws them moves them a little. */
function endOfTaken({ last }: List, rows: Row[], windowPx: number): number | undefined {
  if (!last) return undefined;
  const distance = ({ start }: Row) => Math.abs(start - last.start);
  const [same] = rows
    .filter((row) => distance(row) < windowPx && textOf(row.element) === last.text)
    .sort((a, b) => distance(a) - distance(b));
  return (same ?? last).end;
}

/** Whether the last rows all read the same, as they do while their data is on its way. */
function arePlaceholders(rows: Row[]): boolean {
  const texts = rows.slice(-5).map(({ element }) => textOf(element));
  return texts.length === 5 && new Set(texts).size === 1;
}

function textOf(row: Element): string {
  return (row.textContent + (row.shadowRoot?.textContent ?? '')).trim();
}

/** Waits for a frame in which a pane does not change. A grid adds its rows first, and their cells in later frames. */
async function untilStill(pane: Element): Promise<void> {
  let changed = true;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  observer.observe(pane, { subtree: true, childList: true, characterData: true });
  for (let frames = 0; changed && frames < MAX_BUSY_FRAMES; frames++) {
    changed = false;
    await nextFrame();
  }
  observer.disconnect();
}

/** Waits, frame by frame, until the test passes. Returns whether it did in time. */
export async function until(ms: number, test: () => boolean): Promise<boolean> {
  const deadline = performance.now() + ms;
  while (!test()) {
    if (performance.now() > deadline) return false;
    await nextFrame();
  }
  return true;
}
