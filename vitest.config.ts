import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['test/support/environment.ts'], testTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/corpus/**', 'test/browser/**'],
        },
      },
      { test: { ...shared, name: 'browser', include: ['test/browser/*.test.ts'] } },
      { test: { ...shared, name: 'corpus', include: ['test/corpus/*.test.ts'] } },
    ],
  },
});
