import fs from 'node:fs';
import { BaseSequencer } from 'vitest/node';

/** Files that take much longer than their size suggests. */
const SHORT_BUT_SLOW =
  /\/(widgets|browser-freeze|browser-restart|restart|page-faults|walk|interleavings|fuzz)\.test\.js$/;

/**
 * Starts the slowest files first and leaves the unit tests for last, so that neither worker is left with a long file
 * when the other has finished. Vitest's own order comes from the last run, which may have been of another tier.
 */
export class LongestFirstSequencer extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (SHORT_BUT_SLOW.test(moduleId) ? 0 : moduleId.includes('/test/unit/') ? 2 : 1);
    const size = ({ moduleId }) => fs.statSync(moduleId).size;
    return files.toSorted((a, b) => rank(a) - rank(b) || size(b) - size(a));
  }
}
