import type { Fault } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';
import type { FieldState } from '../../../../injected/input/field.ts';

/** How long a page may take to draw what it was given. */
export const ECHO_MS = 400;
/** How long a full box is given to pass the focus on. */
export const PASS_ON_MS = 250;
export const TRY_OTHER = 'see what the page says about the field, and give text that it accepts';

export function holds({ value, secret }: FieldState): string {
  if (value === '') return 'it is empty';
  return secret ? 'it holds something else' : `it holds ${quote(value)}`;
}

/** Asked once the page has settled, since it may take back a value that it first accepted. */
export type Recheck = () => Promise<Fault | undefined>;
