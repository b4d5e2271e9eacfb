import { codedError } from '../../../core/fault.ts';
import type { Step } from '../../../core/steps/definitions.ts';
import { checkCarriedTo, originOfFrame } from '../page/carry.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';

export async function dialogStep({ scope }: StepEffects, { accept = false, text }: Step): Promise<void> {
  const { tab } = scope.page;
  if (!tab.dialog) {
    const next = "if the page shows one of its own making, click that one's buttons";
    throw codedError('NOT_FOUND', `no alert, confirm or prompt is open in ${tab.id}`, next);
  }
  if (text) checkCarriedTo(scope, originOfFrame(tab, tab.frames.main), text, 'Typed into its page');
  await tab.answerDialog(accept, text);
}
