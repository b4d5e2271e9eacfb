import { defineConfig } from 'vitest/config';

// These checks install and start six applications, so `npm test` leaves them out.
export default defineConfig(({ mode }) => ({
  test: {
    include: ['test/apps/**/*.check.js'],
    globalSetup: 'test/apps/global-setup.js',
    provide: { display: mode === 'headed' ? 'xvnc' : 'headless' },
    // The applications need the other core.
    maxWorkers: 1,
    isolate: false,
    // The time-outs are there to end a hang, not to measure speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000, interval: 250 } },
  },
}));
