import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/global-setup.js',
    // Most files run a browser or two. The limits are there to end a hang, not to measure speed.
    maxWorkers: 2,
    // Loading Playwright and the SDK afresh for each file would take a tenth of the whole run.
    isolate: false,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
