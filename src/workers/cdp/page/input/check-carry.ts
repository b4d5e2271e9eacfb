import fs from 'node:fs/promises';
import { pastes } from '../../../../core/guards/tenancy.ts';
import { bitsOf, parseChord } from '../../../../core/page/keys.ts';
import { definitionOf, type Step } from '../../../../core/steps/definitions.ts';
import { checkUpload } from '../../services/files/files-to-upload.ts';
import type { CallScope } from '../call-scope.ts';
import { originOfFrame, requireCarried, requireYesToCarry } from '../carry.ts';
import { askAtFocus, locateIfNamed } from './locate.ts';
import type { StepInput } from './step-input.ts';

/** A larger file is not searched. */
const MAX_FILE_BYTES = 2_000_000;

/** Under `--confirm carry`, throws unless the step may give its text or files to the frame that it acts in. */
export async function checkCarryAllowed(input: StepInput, step: Step): Promise<void> {
  const { scope } = input;
  const { carried, approvals } = scope.lane;
  if (!approvals.needs('carry') || (step.text ?? step.values) === undefined) return;
  const { injected } = (await locateIfNamed(input, step)) ?? (await askAtFocus(input, (at) => at.call('typingState')));
  const to = originOfFrame(scope.page.tab, injected.frame);
  if (definitionOf(step).uploads) return checkFiles(scope, step.values ?? [], to);
  const text = await textOf(scope, step);
  requireCarried(scope, carried.findTyped(text, to), to, 'Typed into its page');
  carried.noteTyped(text, to);
}

async function textOf({ services }: CallScope, step: Step): Promise<string> {
  const { text = '', values = [], modifiers = [] } = step;
  if (!definitionOf(step).pressesChord) return [text, ...values].join('');
  const { key, held } = parseChord([...modifiers, text].join('+'));
  return pastes(key, bitsOf(held)) ? services.browserTarget.readClipboard() : (key.text ?? '');
}

async function checkFiles(scope: CallScope, paths: string[], to: string): Promise<void> {
  const { carried } = scope.lane;
  const details = [];
  for (const given of paths) {
    const { file, folder } = await checkUpload(scope.files, given);
    const isSearchable = !folder && (await fs.stat(file)).size <= MAX_FILE_BYTES;
    const found = carried.find(`${given}\n${isSearchable ? await fs.readFile(file, 'utf8') : ''}`, to);
    const from = carried.originOfFile(file);
    details.push(...found.map(({ value, from = 'another site' }) => ({ name: `In ${given}, from ${from}`, value })));
    if (from && from !== to) details.push({ name: `A file from ${from}`, value: given });
    else if (!from && !isSearchable && carried.hasReadBeyond(to))
      details.push({ name: 'Too large to search, or a folder', value: given });
  }
  if (details.length > 0) requireYesToCarry(scope, to, details, 'Uploaded to its page');
}
