import { count } from '../../../../core/text.ts';
import type { Pane } from '../../../../injected/screenshot/panes.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import { type Frame, showsPdf } from '../../targets/frames.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { CallScope } from '../call-scope.ts';
import { inFrame } from '../child-frames.ts';
import type { Page } from '../page.ts';

// An app fills the window and scrolls inside it, so its document is no taller than the viewport. To show its content,
// the viewport is made taller for the picture. The app then lays itself out, with its sticky and virtual parts.

/** Chrome needs about 80 MB to draw a viewport of this height. */
const MAX_HEIGHT = 16_000;
/** Panes that share the height each get only a part of what is added. */
const MAX_ROUNDS = 4;
/** A document that is longer than this many viewports scrolls by itself, and a taller viewport would distort it. */
const APP_HEIGHT = 1.2;
/** A pane that has less of the viewport's area than this is a field or a menu, not the page's content. */
const MAIN_PANE = 0.1;

interface Taken<Value> {
  value: Value;
  /** The viewport was taller than it is now. */
  expanded: boolean;
  /** The head's line about what the picture still leaves out. */
  notes: string[];
}

/** Calls `take` with as much as possible of the panes' content in view, and then puts the page back as it was. */
export async function withPanesExpanded<Value>(scope: CallScope, take: () => Promise<Value>): Promise<Taken<Value>> {
  const { page, signal } = scope;
  const main = await page.injected();
  const [{ view, whole, zoom }, before] = await Promise.all([main.call('measurePage'), panesOf(page)]);
  const hiddenIn = (panes: Pane[]) => mostHidden(panes, view.width * view.height * MAIN_PANE);
  const asItIs = async () => ({ value: await take(), expanded: false, notes: notesOn(page, before) });
  if (whole.height > view.height * APP_HEIGHT || zoom !== 1 || hiddenIn(before) === 0) return asItIs();

  const screen = new Screen(page);
  await inEachFrame(page, (injected) => injected.call('noteScrollPositions'));
  try {
    let [panes, height] = [before, view.height];
    for (let round = 0; round < MAX_ROUNDS && hiddenIn(panes) > 0 && height < MAX_HEIGHT; round++) {
      signal.throwIfAborted();
      const taller = Math.min(MAX_HEIGHT, height + hiddenIn(panes));
      await screen.setHeight(taller);
      const next = await panesOf(page);
      // A pane of a fixed height gains nothing.
      if (hiddenIn(next) >= hiddenIn(panes) && next.length >= panes.length) {
        if (round > 0) await screen.setHeight(height);
        break;
      }
      [panes, height] = [next, taller];
    }
    if (height > view.height) return { value: await take(), expanded: true, notes: notesOn(page, panes) };
  } finally {
    await screen.restore().catch(ignoreInterrupted);
    await inEachFrame(page, (injected) => injected.call('restoreScrollPositions'));
  }
  return asItIs();
}

/** The head's line about what a print of the page may leave out. */
export async function notesOnPanes(page: Page): Promise<string[]> {
  return notesOn(page, await panesOf(page));
}

/** Changes the height of a tab's viewport, and keeps whatever else is being emulated. */
class Screen {
  readonly #page: Page;
  readonly #emulating;
  readonly #emulated;

  constructor(page: Page) {
    this.#page = page;
    this.#emulating = page.tab.pageSessions().findLast(({ emulatedScreen }) => emulatedScreen) ?? page.tab.session;
    this.#emulated = this.#emulating.emulatedScreen;
  }

  async setHeight(height: number): Promise<void> {
    const screen = { width: 0, deviceScaleFactor: 0, mobile: false, ...this.#emulated, height };
    await this.#page.tab.interruptible(this.#emulating.send('Emulation.setDeviceMetricsOverride', screen));
    await inEachFrame(this.#page, (injected) => injected.call('afterResize'));
  }

  restore(): Promise<unknown> {
    return this.#page.tab.interruptible(
      this.#emulated
        ? this.#emulating.send('Emulation.setDeviceMetricsOverride', this.#emulated)
        : this.#emulating.send('Emulation.clearDeviceMetricsOverride'),
    );
  }
}

async function panesOf(page: Page): Promise<Pane[]> {
  return (await inEachFrame(page, (injected) => injected.call('scrollingPanes'))).flatMap((panes) => panes ?? []);
}

/** Chrome's PDF viewer is left alone. */
function inEachFrame<Value>(page: Page, ask: (injected: InjectedScript) => Promise<Value>) {
  const { frames } = page.tab;
  const within = (frame?: Frame): Frame[] =>
    !frame || showsPdf(frame) ? [] : [frame, ...frames.childrenOf(frame.id).flatMap(within)];
  return Promise.all(within(frames.main).map((frame) => inFrame(page, frame, ask)));
}

function mostHidden(panes: Pane[], leastArea: number): number {
  const large = panes.filter(({ width, height }) => width * height >= leastArea);
  return Math.max(0, ...large.map(({ hiddenHeight }) => hiddenHeight));
}

function notesOn(page: Page, panes: Pane[]): string[] {
  const most = panes.reduce((px, { hiddenWidth, hiddenHeight }) => Math.max(px, hiddenWidth, hiddenHeight), 0);
  const left = [
    panes.length > 0 &&
      `up to ${most} px that ${panes.length === 1 ? 'scrolls' : 'scroll'} in ${count(panes.length, 'pane')}`,
    page.tab.frames.all().some(showsPdf) && 'the pages of a PDF that are not in view',
  ].filter(Boolean);
  if (left.length === 0) return [];
  return [`partial -- this leaves out ${left.join(', and ')}; scroll there and take another, or use read`];
}
