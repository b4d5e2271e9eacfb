import type { Protocol } from 'devtools-protocol';
import { fault, PillionError } from '../../../../core/fault.ts';
import { type ChooserFate, setChoosers } from '../steps/choosers.ts';
import type { World } from '../world.ts';
import type { Hand } from './hand.ts';

type Chooser = Protocol.Page.FileChooserOpenedEvent;

/** Keeps the system's file chooser shut. The function tells of one that the page asked for. */
export function interceptChooser(hand: Hand, world: World, fate: ChooserFate): () => Chooser | undefined {
  hand.check();
  setChoosers(hand.job, fate);
  let opened: Chooser | undefined;
  const listener = (chooser: Chooser) => {
    opened = chooser;
  };
  for (const session of new Set([world.session, hand.page.tab.session])) {
    session.on('Page.fileChooserOpened', listener);
    hand.atEnd(() => session.off('Page.fileChooserOpened', listener));
  }
  return () => opened;
}

/** A chooser that a click or key opened would stay open where nobody sees it. */
export async function refusingChooser(hand: Hand, world: World, work: () => Promise<void>): Promise<void> {
  const opened = interceptChooser(hand, world, 'cancel');
  await work();
  if (!opened()) return;
  throw new PillionError(
    fault('NO_EFFECT', 'that opens a file chooser, which was closed', 'use the step upload on the same target'),
  );
}
