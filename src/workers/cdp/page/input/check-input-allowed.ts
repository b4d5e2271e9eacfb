import { codedError, PillionError } from '../../../../core/fault.ts';
import { credentialRefusal, type FieldFacts } from '../../../../core/guards/credentials.ts';
import type { Chord } from '../../../../core/page/keys.ts';
import { clip } from '../../../../core/text.ts';
import type { Point } from '../../../../core/viewer/screen.ts';
import type { FormPress } from '../../../../injected/input/intent.ts';
import { submitRequest } from '../../services/policy/confirmation-requests.ts';
import type { Frame } from '../../targets/frames.ts';
import type { Target } from '../target.ts';
import { askAtFocus, spotAt } from './locate.ts';
import type { StepInput } from './step-input.ts';

// These check the lane's policy just before input is sent, and throw if it forbids the input.

/** These keys do not change a field's content. */
const HARMLESS_KEYS = ['Tab', 'Escape', 'Enter'];

const OVER_SOCKET =
  'The page may send this over a WebSocket, which Pillion cannot hold. So this is the form as it looks, not a request.';

function watchesForms({ scope: { lane, page } }: StepInput): boolean {
  return !!lane.requestGuard.formsOf(page.tab);
}

export function checksPresses(input: StepInput): boolean {
  return watchesForms(input) || input.scope.policy.confirm.includes('download');
}

/** The pointer must be on the target already. */
export async function checkPressAllowed(input: StepInput, { injected, id }: Target, twice = false): Promise<void> {
  if (!checksPresses(input)) return;
  const { approvals } = input.scope.lane;
  const { label, link = injected.frame.url, saves, ...press } = await injected.call('pressIntent', id);
  if (press.submits && twice && approvals.needs('submit'))
    throw codedError('REFUSED', `a double click on ${label} would submit twice`, 'use the step click');
  notePress(input, injected.frame, press);
  if (!saves && !approvals.expectsDownload) return;
  const url = /^https?:/.test(link) ? link : injected.frame.url;
  approvals.require({ kind: 'download', url: clip(url, 2000), details: [{ name: 'By clicking', value: label }] });
}

export function checksKeys(input: StepInput): boolean {
  return input.scope.policy.denyCredentials || watchesForms(input);
}

export async function checkKeyAllowed(input: StepInput, { key: { key }, held }: Chord): Promise<void> {
  const mayPress = key === 'Enter' || key === ' ';
  if (!mayPress && !input.scope.policy.denyCredentials) return;
  const { injected, field, form } = await askAtFocus(input, (each) => each.call('keyIntent', key));
  if (!HARMLESS_KEYS.includes(key)) refuseCredential(input, field);
  if (!form) return;
  // Enter in multi-line text sends it in many chats, so it counts as a press, though only a chord is taken to submit.
  const submits = form.from !== 'text' || held.some((modifier) => modifier !== 'Shift');
  notePress(input, injected.frame, { ...form, submits: submits ? form.submits : undefined });
}

export async function checkFieldAllowed(input: StepInput, { injected, id }: Target): Promise<void> {
  const { policy, lane, page } = input.scope;
  if (policy.denyCredentials) refuseCredential(input, await injected.call('fieldFacts', id));
  // A page may send its form as soon as a field changes.
  lane.requestGuard.formsOf(page.tab)?.noteFields(injected.frame, (await injected.call('pressIntent', id)).notes);
}

/** The request that comes of a press is held as it leaves. Only one that might leave unseen is asked about before. */
function notePress({ scope: { lane, page } }: StepInput, frame: Frame, press: FormPress): void {
  const { approvals, requestGuard } = lane;
  const forms = requestGuard.formsOf(page.tab);
  if (!forms) return;
  if (approvals.pending) throw new PillionError(approvals.pending);
  const { submits, notes } = press;
  if (submits?.scripted && forms.usesSocket) approvals.require(submitRequest(submits, OVER_SOCKET, notes));
  forms.noteFields(frame, notes);
  forms.notePress(press);
}

export async function checkDropAllowed(input: StepInput, goal: Target | Point): Promise<void> {
  if (input.scope.policy.denyCredentials)
    await checkFieldAllowed(input, 'injected' in goal ? goal : await spotAt(input, await input.page.injected(), goal));
}

function refuseCredential({ scope }: StepInput, field: FieldFacts | undefined): void {
  const refusal = scope.policy.denyCredentials && field && credentialRefusal(field);
  if (refusal) throw new PillionError(refusal);
}
