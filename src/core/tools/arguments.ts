import * as z from 'zod';

export const lane = z.string().trim();
export const tab = z.string().trim().optional().describe('Default: last used. "new" opens one');

/** A number within a range. The description repeats the range and the default, since some clients drop them from the schema. */
export function ranged(least: number, most: number, meaning: string, usual?: number) {
  const rule = `must be a number from ${least} to ${most}`;
  const description = `${meaning}${least}-${most}${usual === undefined ? '' : `, default ${usual}`}`;
  return z.number(rule).min(least, rule).max(most, rule).describe(description);
}

export const ttlMinutes = (usual?: number) => ranged(1, 1440, '', usual);

export const ref = z.string().trim().optional();
export const query = z.string().max(500).optional().describe('Only the best matches for these words');
export const offset = z
  .number()
  .min(0)
  .refine(Number.isInteger, 'must be a whole number')
  .optional()
  .describe('From the last reply');
export const saveTo = z.string().min(1).optional().describe('Write it, uncut, to this file');

/** An enum that ignores case and accepts some synonyms. */
export function word<const Choice extends string>(choices: readonly Choice[], synonyms: Record<string, Choice> = {}) {
  const tidy = (given: string) => (Object.hasOwn(synonyms, given) ? synonyms[given] : given);
  return z.preprocess(
    (given) => (typeof given === 'string' ? tidy(given.trim().toLowerCase()) : given),
    z.enum(choices),
  );
}
