import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/live/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // A file may hold no test for the CLIs that were picked.
    passWithNoTests: Boolean(process.env.LIVE_CLI),
    maxWorkers: 2,
    // Two files run at once, and `verify` starts several CLIs itself.
    env: { GIT_SETUP_CLI_TIMEOUT: process.env.GIT_SETUP_CLI_TIMEOUT ?? '240' },
    hookTimeout: 240_000,
    testTimeout: 1_800_000,
  },
});
