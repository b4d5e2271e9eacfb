import { fault, PillionError } from '../../../../core/fault.ts';
import { credentialRefusal, type FieldFacts } from '../../../../core/guards/credentials.ts';
import type { Chord } from '../../../../core/page/keys.ts';
import { clip } from '../../../../core/text.ts';
import { submitDeed } from '../../guards/deeds.ts';
import type { Point } from '../agent/act/hit.ts';
import type { Target } from '../target.ts';
import type { Hand } from './hand.ts';
import { askAtFocus, spotAt } from './locate.ts';

// What the guards ask of the page just before input is sent. Each throws if it may not be.

/** These leave a field's content alone. */
const PASSING_KEYS = ['Tab', 'Escape', 'Enter'];

export function vetsPresses({ job: { terms } }: Hand): boolean {
  return terms.confirm.includes('submit') || terms.confirm.includes('download');
}

/** The pointer must be on the target already. */
export async function vetPress(hand: Hand, { world, id }: Target, twice = false): Promise<void> {
  if (!vetsPresses(hand)) return;
  const { approvals } = hand.job.lane;
  const { label, link = world.frame.url, saves, submits } = await world.call('pressIntent', id);
  if (submits && twice && approvals.needs('submit'))
    throw new PillionError(fault('REFUSED', `a double click on ${label} would submit twice`, 'use the step click'));
  if (submits) approvals.require(submitDeed(submits));
  if (!saves && !approvals.expectsDownload) return;
  const url = /^https?:/.test(link) ? link : world.frame.url;
  approvals.require({ kind: 'download', url: clip(url, 2000), details: [['By clicking', label]] });
}

export function vetsKeys({ job: { terms } }: Hand): boolean {
  return terms.denyCredentials || terms.confirm.includes('submit');
}

export async function vetKey(hand: Hand, { key: { key }, held }: Chord): Promise<void> {
  const { field, submits } = await askAtFocus(hand, (world) => world.call('keyIntent'));
  if (!PASSING_KEYS.includes(key)) refuseCredential(hand, field);
  if (!submits) return;
  const enters = key === 'Enter' && (submits.from !== 'text' || held.some((modifier) => modifier !== 'Shift'));
  if (enters || (key === ' ' && submits.from === 'button')) hand.job.lane.approvals.require(submitDeed(submits));
}

export async function vetField(hand: Hand, { world, id }: Target): Promise<void> {
  if (hand.job.terms.denyCredentials) refuseCredential(hand, await world.call('fieldFacts', id));
}

export async function vetDrop(hand: Hand, goal: Target | Point): Promise<void> {
  if (hand.job.terms.denyCredentials)
    await vetField(hand, 'world' in goal ? goal : await spotAt(hand, await hand.page.world(), goal));
}

function refuseCredential({ job }: Hand, field: FieldFacts | undefined): void {
  const refusal = job.terms.denyCredentials && field && credentialRefusal(field);
  if (refusal) throw new PillionError(refusal);
}
