import type { Protocol } from 'devtools-protocol';
import { fault, PillionError } from '../../../../core/fault.ts';
import { type ChooserFate, setChoosers } from '../../steps/choosers.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { StepInput } from './step-input.ts';

type Chooser = Protocol.Page.FileChooserOpenedEvent;

/** Keeps the system's file chooser shut. The function tells of one that the page asked for. */
export function interceptChooser(
  input: StepInput,
  injected: InjectedScript,
  fate: ChooserFate,
): () => Chooser | undefined {
  input.check();
  setChoosers(input.scope, fate);
  let opened: Chooser | undefined;
  const listener = (chooser: Chooser) => {
    opened = chooser;
  };
  for (const session of new Set([injected.session, input.page.tab.session])) {
    session.on('Page.fileChooserOpened', listener);
    input.atEnd(() => session.off('Page.fileChooserOpened', listener));
  }
  return () => opened;
}

/** A chooser that a click or key opened would stay open where nobody sees it. */
export async function refusingChooser(
  input: StepInput,
  injected: InjectedScript,
  work: () => Promise<void>,
): Promise<void> {
  const opened = interceptChooser(input, injected, 'cancel');
  await work();
  if (!opened()) return;
  throw new PillionError(
    fault('NO_EFFECT', 'that opens a file chooser, which was closed', 'use the step upload on the same target'),
  );
}
