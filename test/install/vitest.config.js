import { defineConfig } from 'vitest/config';

// These checks fetch packages, so `npm test` leaves them out.
export default defineConfig({
  test: { include: ['test/install/*.check.js'], testTimeout: 600_000, hookTimeout: 600_000 },
});
