import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const shared = {
  globalSetup: ['test/support/global-setup.ts'],
  setupFiles: ['test/support/environment.ts'],
  // A worker keeps its modules, its warm process and its built fixtures from one file to the next.
  isolate: false,
  testTimeout: 120_000,
};

/** Vitest starts with the largest files, which would leave these small and slow ones to run last, on one core. */
class InstallsFirst extends BaseSequencer {
  async sort(files) {
    const installs = ({ moduleId }) => Number(/\/(?:package|recipes)\.test\.ts$/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => installs(b) - installs(a));
  }
}

export default defineConfig({
  test: {
    maxWorkers: '100%',
    sequence: { sequencer: InstallsFirst },
    projects: [
      {
        test: {
          ...shared,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/corpus/**', 'test/browser/**', 'test/runners/**'],
        },
      },
      { test: { ...shared, name: 'browser', fileParallelism: false, include: ['test/browser/*.test.ts'] } },
      { test: { ...shared, name: 'runners', include: ['test/runners/*.test.ts'] } },
      { test: { ...shared, name: 'corpus', include: ['test/corpus/*.test.ts'] } },
    ],
  },
});
