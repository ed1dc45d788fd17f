import { WitnessError } from '../../../ledger/errors.js';
import { MARKDOWN_LIMIT } from '../../base/limits.js';
import { type Noted, requireText } from '../../base/options.js';
import { counted } from '../../base/wording.js';
import { pathFromRoot } from '../../fixes/define.js';
import { readFile } from '../../workspace/files.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { type AuditedClaim, auditedClaimOf, candidatesIn } from './claims/candidates.js';
import { isWeak } from './claims/claims.js';
import { withoutOrigin } from './claims/origins.js';
import { Markdown } from './markdown.js';
import { type RatifiedClaim, ratificationsOf } from './ratifications.js';

export interface SpecAuditOptions extends WorkspaceOptions {
  spec: string;
  /** The file that holds the request. */
  intent: string;
  /** Also the kinds of marker that are often wrong. */
  all?: boolean;
}

export interface SpecAudit extends Noted {
  ok: boolean;
  path: string;
  /** Those that are open. */
  markers: AuditedClaim[];
  ratified: RatifiedClaim[];
}

/** Lists what a spec says that neither the request nor the codebase does. It is a heuristic. */
export function auditSpec(options: SpecAuditOptions): Promise<SpecAudit> {
  return Workspace.use(options, async (workspace) => {
    const path = pathFromRoot(workspace, requireText(options.spec, 'the spec'));
    const file = workspace.fileNamed(requireText(options.intent, '--intent'));
    const request = Markdown.read(file);
    const intent = request.lines.join('\n');
    if (intent.trim() === '') throw new WitnessError('invalid-input', `${file.name} is empty. Put the request in it.`);
    if (readFile(workspace.fileAt(path).absolute, path, MARKDOWN_LIMIT)?.equals(request.bytes))
      throw new WitnessError(
        'usage',
        `${file.name} is the spec itself, which proves nothing. Pass the request as --intent.`,
      );
    const { markers, ratified } = await auditAgainst(workspace, path, intent, options.all);
    return { ok: markers.length === 0, path, markers, ratified, notes: workspace.notes };
  });
}

/** `path` starts at the root, and `intent` is the request's text. */
export async function auditAgainst(
  workspace: Workspace,
  path: string,
  intent: string,
  all = false,
): Promise<Pick<SpecAudit, 'markers' | 'ratified'>> {
  const found = await withoutOrigin(workspace, candidatesIn(workspace, path, intent), [path]);
  const ratifications = ratificationsOf(workspace);
  const open = found.filter(({ digest }) => !ratifications.has(digest));
  const markers = open
    .filter((claim) => all || workspace.config().specs.auditAll || !isWeak(claim))
    .map(auditedClaimOf);
  const others = counted(open.length - markers.length, 'marker');
  if (open.length > markers.length)
    workspace.note(`left out: ${others} of kinds that are often wrong. \`spec audit --all\` shows them`);
  const ratified = found.flatMap((candidate) => {
    const ratification = ratifications.get(candidate.digest);
    return ratification ? [{ ...auditedClaimOf(candidate), ...ratification }] : [];
  });
  return { markers, ratified };
}
