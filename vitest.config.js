import { defineConfig } from 'vitest/config';
import { LongestFirstSequencer } from './test/support/sequencer.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/global-setup.js',
    // Most files run a browser or two, so more workers would only slow each other down.
    maxWorkers: 2,
    sequence: { sequencer: LongestFirstSequencer },
    // Loading Playwright and the SDK afresh for each file would take a tenth of the whole run.
    isolate: false,
    // The time-outs are there to end a hang, not to measure speed.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
