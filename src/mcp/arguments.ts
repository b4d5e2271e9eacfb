import { z } from 'zod';

export const lane = z.string().trim();
export const tab = z.string().trim().optional().describe('Default: the current tab. "new" opens one');

/** The range and default stand in the description too, since some clients drop them from the schema. */
export function ranged(least: number, most: number, meaning: string, usual?: number) {
  const rule = `must be a number from ${least} to ${most}`;
  const description = `${meaning}${least}-${most}${usual === undefined ? '' : `, default ${usual}`}`;
  return z.number(rule).min(least, rule).max(most, rule).describe(description);
}

export const ttlMinutes = (usual?: number) => ranged(1, 1440, '', usual);
