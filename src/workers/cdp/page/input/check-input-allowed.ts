import { codedError, PillionError } from '../../../../core/fault.ts';
import { credentialRefusal, type FieldFacts } from '../../../../core/guards/credentials.ts';
import type { Chord } from '../../../../core/page/keys.ts';
import { clip } from '../../../../core/text.ts';
import type { Point } from '../../../../core/viewer/screen.ts';
import { submitRequest } from '../../services/policy/confirmation-requests.ts';
import type { Target } from '../target.ts';
import { askAtFocus, spotAt } from './locate.ts';
import type { StepInput } from './step-input.ts';

// These check the lane's policy just before input is sent, and throw if it forbids the input.

/** These keys do not change a field's content. */
const HARMLESS_KEYS = ['Tab', 'Escape', 'Enter'];

export function checksPresses({ scope: { policy } }: StepInput): boolean {
  return policy.confirm.includes('submit') || policy.confirm.includes('download');
}

/** The pointer must be on the target already. */
export async function checkPressAllowed(input: StepInput, { injected, id }: Target, twice = false): Promise<void> {
  if (!checksPresses(input)) return;
  const { approvals } = input.scope.lane;
  const { label, link = injected.frame.url, saves, submits } = await injected.call('pressIntent', id);
  if (submits && twice && approvals.needs('submit'))
    throw codedError('REFUSED', `a double click on ${label} would submit twice`, 'use the step click');
  if (submits) approvals.require(submitRequest(submits));
  if (!saves && !approvals.expectsDownload) return;
  const url = /^https?:/.test(link) ? link : injected.frame.url;
  approvals.require({ kind: 'download', url: clip(url, 2000), details: [['By clicking', label]] });
}

export function checksKeys({ scope: { policy } }: StepInput): boolean {
  return policy.denyCredentials || policy.confirm.includes('submit');
}

export async function checkKeyAllowed(input: StepInput, { key: { key }, held }: Chord): Promise<void> {
  const { field, submits } = await askAtFocus(input, (injected) => injected.call('keyIntent'));
  if (!HARMLESS_KEYS.includes(key)) refuseCredential(input, field);
  if (!submits) return;
  const enters = key === 'Enter' && (submits.from !== 'text' || held.some((modifier) => modifier !== 'Shift'));
  if (enters || (key === ' ' && submits.from === 'button')) input.scope.lane.approvals.require(submitRequest(submits));
}

export async function checkFieldAllowed(input: StepInput, { injected, id }: Target): Promise<void> {
  if (input.scope.policy.denyCredentials) refuseCredential(input, await injected.call('fieldFacts', id));
}

export async function checkDropAllowed(input: StepInput, goal: Target | Point): Promise<void> {
  if (input.scope.policy.denyCredentials)
    await checkFieldAllowed(input, 'injected' in goal ? goal : await spotAt(input, await input.page.injected(), goal));
}

function refuseCredential({ scope }: StepInput, field: FieldFacts | undefined): void {
  const refusal = scope.policy.denyCredentials && field && credentialRefusal(field);
  if (refusal) throw new PillionError(refusal);
}
