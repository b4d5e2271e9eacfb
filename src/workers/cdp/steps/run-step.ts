import { codedError } from '../../../core/fault.ts';
import { definitionOf, type Step, type StepName } from '../../../core/steps/definitions.ts';
import { awakeNow } from '../../../core/time.ts';
import type { Recheck } from '../page/input/step-input.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';
import { checkStep } from './check.ts';
import { clickStep } from './click.ts';
import { dialogStep } from './dialog.ts';
import { downloadStep } from './download.ts';
import { dragStep } from './drag.ts';
import { emulateStep } from './emulate.ts';
import { fillStep } from './fill.ts';
import { hoverStep } from './hover.ts';
import { pressStep } from './press.ts';
import { scrollStep } from './scroll.ts';
import { selectStep } from './select.ts';
import type { StepHandler } from './step-handler.ts';
import { typeStep } from './type.ts';
import { uploadStep } from './upload.ts';
import { waitStep } from './wait.ts';

/** How long a step waits for a pending navigation. */
const ARRIVAL_MS = 5000;

/** A handler for each step in src/core/steps/definitions.ts. */
const handlers: Record<StepName, StepHandler> = {
  click: clickStep('click'),
  dblclick: clickStep('dblclick'),
  rightclick: clickStep('rightclick'),
  hover: hoverStep,
  tap: clickStep('tap'),
  fill: fillStep,
  type: typeStep,
  press: pressStep,
  select: selectStep,
  check: checkStep(true),
  uncheck: checkStep(false),
  upload: uploadStep,
  drag: dragStep,
  scroll: scrollStep,
  dialog: dialogStep,
  download: downloadStep,
  emulate: emulateStep,
  wait: waitStep,
};

/** Runs a step. One that clicks or types waits while the person is using Chrome's own window. */
export function runStep(effects: StepEffects, step: Step): Promise<Recheck | undefined> {
  const { services, page, signal } = effects.scope;
  const { mutates, answersDialog } = definitionOf(step);
  const run = () => runHandler(effects, step);
  return mutates && !answersDialog ? services.focusLock.runInput(page.tab, run, signal) : run();
}

/** Runs a step's handler, once the tab is ready for it. */
async function runHandler(effects: StepEffects, step: Step): Promise<Recheck | undefined> {
  const { tab } = effects.scope.page;
  const { answersDialog, followsUp } = definitionOf(step);
  if (!followsUp) await requireReadyTab(effects);
  else if (!answersDialog) tab.throwIfStopped();
  return (await handlers[step.do](effects, step)) ?? undefined;
}

/** Throws unless the tab's page can answer. Returns true if it had to wait for that page to arrive. */
export async function requireReadyTab(effects: StepEffects): Promise<boolean> {
  const { tab } = effects.scope.page;
  tab.throwIfStopped();
  if (!tab.navigating) return false;
  await effects.until(awakeNow() + ARRIVAL_MS, () => !tab.navigating);
  if (!tab.navigating) return true;
  const what = `${tab.id} is still waiting for its next page`;
  throw codedError('TAB_UNRESPONSIVE', what, 'use a wait step, or navigate elsewhere');
}
