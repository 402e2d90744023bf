import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/live/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    fileParallelism: false,
    testTimeout: 1_800_000,
  },
});
