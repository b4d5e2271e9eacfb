import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** The oracle comes before the tasks, so that it measures the pages as they were seeded. */
class ByName extends BaseSequencer {
  async sort(files) {
    return files.toSorted((a, b) => a.moduleId.localeCompare(b.moduleId));
  }
}

// These checks install and start six applications, so `npm test` leaves them out.
export default defineConfig(({ mode }) => ({
  test: {
    include: ['test/apps/**/*.check.js'],
    globalSetup: 'test/apps/global-setup.js',
    provide: { display: mode === 'headed' ? 'xvnc' : 'headless' },
    // The applications need the other core.
    maxWorkers: 1,
    isolate: false,
    sequence: { sequencer: ByName },
    // The time-outs are there to end a hang, not to measure speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000, interval: 250 } },
  },
}));
