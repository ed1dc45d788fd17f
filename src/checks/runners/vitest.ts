import { join } from 'node:path';
import { inPackage, scriptRunnerOf } from './javascript.js';
import { jest } from './jest.js';
import type { Runner } from './runner.js';

export const vitest: Runner = {
  name: 'vitest',
  usesPackages: true,
  blursHooks: true,
  owns: (site) => scriptRunnerOf(site) === 'vitest',

  command(job) {
    const flags = ['--coverage.enabled=false', '--allowOnly', '--reporter=json', `--outputFile=${job.report}`];
    const argv = ['vitest', 'run', join(job.root, job.file), ...flags];
    // In CI it writes no snapshot, and so cannot pass by one that it has just made.
    return inPackage(job, argv, { CI: process.env.CI || 'true' });
  },

  // Its JSON report has the form of jest's.
  read: jest.read,
};
