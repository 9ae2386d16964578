import { defineConfig } from 'vitest/config';

// Tests of several processes depend on the scheduler. In CI a failure is tried once more, and the report shows the retry.
const retry = process.env.CI ? 1 : 0;

export default defineConfig({
  // Most tests wait on sockets and timers, so there are more workers than cores.
  test: { include: ['test/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000, maxWorkers: 3, retry },
});
