import { describe, test } from 'vitest';

// Tests come in three tiers, each of which includes the one before. A test outside the chosen tier is reported as skipped.
//
//   npm test                the default tier: plain `test`
//   npm run test:thorough   adds `thorough` tests, and is what CI runs
//   npm run test:displays   adds `secondDisplay` tests, which repeat a test on another kind of display

const SECOND_DISPLAY = process.env.MODE === 'displays';
export const THOROUGH = SECOND_DISPLAY || process.env.MODE === 'thorough';

export const thorough = THOROUGH ? test : test.skip;
export const describeThorough = THOROUGH ? describe : describe.skip;

/** Like `test.each`, for a table whose `first` rows run by default and whose `rest` run in the thorough tier. */
export const tiered = (first, rest) => (title, body) => {
  test.each(first)(title, body);
  thorough.each(rest)(title, body);
};

export const secondDisplay = SECOND_DISPLAY ? test : test.skip;
const describeSecondDisplay = SECOND_DISPLAY ? describe : describe.skip;

/** Declares the same tests once for each display. All but the first display belong to the `secondDisplay` tier. */
export function describeOnDisplays([first, ...others], declare) {
  describe(`under ${first}`, () => declare(first));
  for (const display of others) describeSecondDisplay(`under ${display}`, () => declare(display));
}
