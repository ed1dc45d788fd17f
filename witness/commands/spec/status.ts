import type { SpecStatusResult } from '../../../src/agents/specs/approvals.js';
import { command, exitFor, type Output, outputOf } from '../../command.js';
import { root } from '../../options.js';
import { signedAs } from '../../render/evidence.js';
import { failed, passed } from '../../render/terminal.js';

const WORDS = { stale: 'stale: edited since it was approved', missing: 'missing', 'not-approved': 'not approved' };

export const status = command({
  name: 'status',
  summary: 'Check that specs are still as they were approved',
  options: {
    files: { type: 'list', positional: true, describe: 'The specs (default: all that have an approval)' },
    root,
  },
  example: 'spec status',
  async run(args) {
    return statusOutput(await (await import('../../../src/agents/specs/approvals.js')).specStatus(args));
  },
});

export function statusOutput(result: SpecStatusResult): Output {
  const text = () => [
    ...result.specs.map(({ path, status, actor, at, authenticity }) =>
      status === 'approved'
        ? passed(`${path}  approved by ${actor} on ${at?.slice(0, 10)}, ${signedAs(authenticity)}`)
        : failed(`${path}  ${WORDS[status]}`),
    ),
    ...result.problems.map(failed),
  ];
  return outputOf(result, text, exitFor(result.ok));
}
