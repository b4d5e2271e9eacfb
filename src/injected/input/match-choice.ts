import { quote } from '../../core/text.ts';
import { refuse } from '../refusal.ts';
import { tidy } from '../snapshot/names.ts';
import { labelOf } from './label.ts';

export interface ListOption {
  /** The option's full label, followed by any shorter forms, such as its first line. */
  labels: string[];
  value: string | null;
  disabled: boolean;
}

const MAX_LISTED = 30;

/** Matches by label, then by value, then by label ignoring case. A partial match would be a guess, so none is made. */
export function matchChoice<Found extends ListOption>(choices: Found[], given: string): Found | undefined {
  const wanted = tidy(given);
  const exact = [({ labels }: Found) => labels[0] === wanted, ({ value }: Found) => value === given];
  for (const test of exact) {
    const found = choices.filter(test);
    if (found.length > 0) return found.find(({ disabled }) => !disabled) ?? found[0];
  }
  const near = choices.filter(({ labels }) => labels.some((label) => label.toLowerCase() === wanted.toLowerCase()));
  return near.length === 1 ? near[0] : undefined;
}

export function refuseChoice(
  list: Element,
  given: string,
  choices: ListOption[],
  found: ListOption | undefined,
): never {
  const labels = [...new Set(choices.flatMap(({ labels: [label], disabled }) => (disabled ? [] : (label ?? []))))];
  const isLike = (label: string) => label.toLowerCase().includes(given.toLowerCase());
  const listed = [...labels.filter(isLike), ...labels.filter((label) => !isLike(label))].slice(0, MAX_LISTED);
  const more = labels.length > listed.length ? ` and ${labels.length - listed.length} more` : '';
  const next =
    labels.length > 0
      ? `choose from [${listed.map((label) => quote(label, 80))}]${more}`
      : 'click it, and observe what it offers';
  if (found) refuse('DISABLED', `the option ${quote(given, 80)} of ${labelOf(list)} is disabled`, next);
  refuse('NOT_FOUND', `${labelOf(list)} has no option ${quote(given, 80)}`, next);
}
