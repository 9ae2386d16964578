import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Most tests wait on sockets and timers, so there are more workers than cores.
  test: {
    // Without this, the AWS SDK would look for credentials at a cloud's metadata address.
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
  },
});
