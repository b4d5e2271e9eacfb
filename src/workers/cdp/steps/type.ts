import { withFocusTarget } from '../page/input/locate.ts';
import { typeSecret } from '../page/input/secret.ts';
import { focusTarget, typeKeys } from '../page/input/typing.ts';
import { fill } from './fill.ts';
import { inputStep } from './step-handler.ts';

/** A date, a time or a colour, written as an input's `value` holds it. */
const PICKER_VALUE = /^(\d{4}-|\d\d:\d\d$|#)/;

export const typeStep = inputStep((input, step) => {
  const { ref, selector, x, text = '', secret } = step;
  if ((ref ?? selector ?? x) === undefined)
    return secret ? typeSecret(input, undefined, secret) : typeKeys(input, text);
  return withFocusTarget(input, step, async (target) => {
    if (secret) return typeSecret(input, target, secret);
    const kind = await focusTarget(input, target, true);
    // A picker reads keys in the order of its locale, so such a value is filled in instead.
    await (kind === 'picker' && PICKER_VALUE.test(text) ? fill(input, target, text) : typeKeys(input, text));
  });
});
