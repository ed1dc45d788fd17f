import type { SpecStatusResult } from '../../../src/agents/specs/approvals.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { signedAs } from '../../render/evidence.js';
import { failed, type Line, passed } from '../../render/terminal.js';

const WORDS = { stale: 'stale: edited since it was approved', missing: 'missing', 'not-approved': 'not approved' };

export const status = command({
  name: 'status',
  summary: 'Check that specs are still as they were approved',
  options: {
    files: { type: 'list', positional: true, describe: 'The specs (default: all that have an approval)' },
    root,
  },
  example: 'spec status',
  run: async (args) => (await import('../../../src/agents/specs/approvals.js')).specStatus(args),
  text: approvalLines,
});

export function approvalLines(result: SpecStatusResult): Line[] {
  return [
    ...result.specs.map(({ path, status, actor, at, authenticity }) =>
      status === 'approved'
        ? passed(`${path}  approved by ${actor} on ${at?.slice(0, 10)}, ${signedAs(authenticity)}`)
        : failed(`${path}  ${WORDS[status]}`),
    ),
    ...result.problems.map(failed),
  ];
}
