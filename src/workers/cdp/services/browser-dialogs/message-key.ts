import { createHash } from 'node:crypto';
import type { Tab } from '../../targets/tab.ts';

/**
 * Begins each message of the script in a tab's documents, and names the event that removes the script. It is the same
 * for every connection. It is a hash because it enters the page's world, and the target's id also ends an input guard.
 */
export function messageKeyOf({ targetId }: Tab): string {
  return createHash('sha256').update(targetId).digest('hex').slice(0, 32);
}
