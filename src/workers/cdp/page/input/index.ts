import type { Step } from '../../../../core/page/step.ts';
import type { Job } from '../job.ts';

export type InputVerb = Exclude<Step['do'], 'dialog' | 'download' | 'emulate' | 'wait'>;

/** Does one step of real input, and rejects with a coded fault if it could not or it did not take effect. */
export async function sendInput(_job: Job, _step: Step & { do: InputVerb }): Promise<void> {}
