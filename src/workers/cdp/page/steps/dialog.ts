import { fault, PillionError } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/page/step.ts';
import type { Job } from '../job.ts';

export async function answerDialog({ page: { tab } }: Job, { accept = false, text }: Step): Promise<void> {
  const { dialog } = tab;
  if (!dialog) {
    const next = "if the page shows one of its own making, click that one's buttons";
    throw new PillionError(fault('NOT_FOUND', `no alert, confirm or prompt is open in ${tab.id}`, next));
  }
  // Left without text, Chrome would answer with nothing, where a person's OK takes what the prompt offers.
  await tab.session.send('Page.handleJavaScriptDialog', { accept, promptText: text ?? tab.promptOffer });
  if (tab.dialog === dialog) tab.dialog = undefined;
}
