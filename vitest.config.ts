import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/live/**'],
    globalSetup: 'test/support/build.ts',
    // The main process has little to do, and a worker keeps the modules that it has loaded.
    maxWorkers: '100%',
    isolate: false,
    testTimeout: 120_000,
  },
});
