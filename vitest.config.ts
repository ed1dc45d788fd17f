import { defineConfig } from 'vitest/config';

const shared = {
  globalSetup: ['test/support/global-setup.ts'],
  setupFiles: ['test/support/environment.ts'],
  // A worker keeps its modules, its warm process and its built fixtures from one file to the next.
  isolate: false,
  testTimeout: 120_000,
};

/** These spend their time in the programs that they start: test runners, agents, and commands that are killed. */
const PROGRAMS = [
  'test/witness/{task,flow,supervisor,prove,kept-proofs,scratch,builds,secrets,crashes,gate-tasks,spec-runners}*.test.ts',
];

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/corpus/**', 'test/browser/**', 'test/runners/**', 'test/guides/**', ...PROGRAMS],
        },
      },
      { test: { ...shared, name: 'programs', include: PROGRAMS } },
      { test: { ...shared, name: 'guides', include: ['test/guides/*.test.ts'] } },
      { test: { ...shared, name: 'browser', fileParallelism: false, include: ['test/browser/*.test.ts'] } },
      { test: { ...shared, name: 'runners', include: ['test/runners/*.test.ts'] } },
      { test: { ...shared, name: 'corpus', include: ['test/corpus/*.test.ts'] } },
    ],
  },
});
