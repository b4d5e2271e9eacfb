import fs from 'node:fs';
import { expect } from 'vitest';

/** An entry that `logError` wrote, with its stack. */
const ENTRY = /^unexpected .*(?:\n +at .*)*/gm;

/**
 * Fails the running test if the supervisor logged an error that no caller was waiting for. If PILLION_TEST_UNEXPECTED
 * names a file, the errors are also appended to it, under the test's name.
 */
export function checkForUnexpectedErrors(output) {
  const entries = output.match(ENTRY) ?? [];
  if (entries.length === 0) return;
  const { testPath, currentTestName = '' } = expect.getState();
  const file = process.env.PILLION_TEST_UNEXPECTED;
  if (file) fs.appendFileSync(file, `# ${testPath} > ${currentTestName}\n${entries.join('\n')}\n\n`);
  throw new Error(`the supervisor logged errors that it did not expect:\n${entries.join('\n')}`);
}
