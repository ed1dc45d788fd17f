import type { AuditedClaim } from '../../../src/agents/specs/claims/candidates.js';
import type { RatifiedClaim } from '../../../src/agents/specs/ratifications.js';
import { counted, shellWord } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { operand, root } from '../../options.js';
import { signedAs } from '../../render/evidence.js';
import { detail, failed, type Line, paragraphs, passed } from '../../render/terminal.js';

export const specFile = operand('The spec');

export const audit = command({
  name: 'audit',
  summary: 'List what a spec says that neither the request nor the codebase does',
  options: {
    spec: specFile,
    intent: { type: 'string', required: true, describe: 'The file that holds the request' },
    all: { type: 'boolean', describe: 'Also ask about file names, edge cases and compound requirements' },
    root,
  },
  example: 'spec audit specs/cart.md --intent request.txt',
  run: async (args) => (await import('../../../src/agents/specs/audit.js')).auditSpec(args),
  text: ({ ok, path, markers, ratified }) =>
    paragraphs(
      markers.flatMap((found) => [failed(titleOf(path, found)), detail(found.question)]),
      ratified.flatMap((found) => ratifiedLines(path, found)),
      [
        ...(ok ? [] : [`For a no, change the spec. For a yes, run \`witness spec ratify ${shellWord(path)} <id>\`.`]),
        (ok ? passed : failed)(`${counted(markers.length, 'marker')} open · ${ratified.length} ratified`),
      ],
    ),
});

function titleOf(path: string, { id, type, line }: AuditedClaim): string {
  return `${id}  ${path}:${line}  ${type}`;
}

export function ratifiedLines(path: string, found: RatifiedClaim): Line[] {
  const { claim, actor, at, authenticity } = found;
  const by = `ratified by ${actor} on ${at.slice(0, 10)}, ${signedAs(authenticity)}`;
  return [passed(titleOf(path, found)), detail(claim), detail(by)];
}
