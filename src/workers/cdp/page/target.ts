import { codedError } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import type { Point } from '../../../core/viewer/screen.ts';
import type { InjectedScript } from '../targets/injected-script.ts';
import { inFrame } from './child-frames.ts';
import type { Page } from './page.ts';
import { takeSnapshot } from './snapshot/snapshot.ts';

/** An element that a call names. In the injected script, `elementOf(id)` gives it, or refuses if it is stale. */
export interface Target {
  injected: InjectedScript;
  id: number;
}

/** A target and, if the step gave one, the exact point in its frame. */
export type Spot = Target & { at?: Point };

interface Matches {
  matches: (Target & { drawn: boolean })[];
  /** A frame did not answer, and may hold more. */
  unanswered: boolean;
}

export function targetOfRef(page: Page, ref: string): Target {
  const address = page.refs.addressOf(ref);
  const injected = page.injectedScripts().find(({ documentId }) => documentId === address?.documentId);
  if (address && injected) return { injected, id: address.id };
  const what = `${quote(ref, 40)} is not a ref of the page that is in ${page.tab.id} now`;
  throw codedError('STALE_REF', what, 'if it came from another tab, pass that tab; else observe for a new ref');
}

/** What a selector matches in any frame or shadow root, at most ten a frame, and those that are drawn first. */
export async function matchSelector(page: Page, selector: string): Promise<Matches> {
  const found = await matchInKnownRoots(page, selector);
  // Taking a snapshot discovers the closed shadow roots.
  return found.matches.length > 0 || found.unanswered
    ? found
    : takeSnapshot(page).then(() => matchInKnownRoots(page, selector));
}

async function matchInKnownRoots(page: Page, selector: string): Promise<Matches> {
  const findIn = async (injected: InjectedScript) =>
    (await injected.call('findAll', selector)).map((found) => ({ injected, ...found }));
  const main = await page.injected();
  const others = page.tab.frames.all().filter((frame) => frame !== main.frame);
  const found = await Promise.all([findIn(main), ...others.map((frame) => inFrame(page, frame, findIn))]);
  const matches = found.flatMap((each) => each ?? []).sort((a, b) => Number(b.drawn) - Number(a.drawn));
  const unanswered = others.some((frame, index) => !found[index + 1] && page.tab.frames.get(frame.id));
  return { matches, unanswered };
}

/** Refuses a selector with several matches, because a guess could click the wrong one. */
export async function targetOfSelector(page: Page, selector: string): Promise<Target> {
  const { matches, unanswered } = await matchSelector(page, selector);
  const [first, second] = matches;
  if (!first && unanswered) {
    const what = `a frame did not answer, and nothing outside it matches ${quote(selector)}`;
    throw codedError('NOT_FOUND', what, 'wait for the selector first');
  }
  if (!first)
    throw codedError('NOT_FOUND', `nothing matches ${quote(selector)}`, 'observe the page, or wait for it first');
  if (second && second.drawn === first.drawn) {
    throw codedError('AMBIGUOUS', `several elements match ${quote(selector)}`, 'use a ref, or a narrower selector');
  }
  return first;
}
