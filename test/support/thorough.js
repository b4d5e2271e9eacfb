import { test } from 'vitest';

// What would take CI past its time runs only in `npm run test:thorough`.

export const THOROUGH = process.env.MODE === 'thorough';

export const thorough = THOROUGH ? test : test.skip;

/** The first of a test's displays or other variants, or all of them in a thorough run. */
export const variants = (...all) => (THOROUGH ? all : all.slice(0, 1));
