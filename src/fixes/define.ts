// From what a person types to a definition that is known to hold.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as v from 'valibot';
import { WitnessError } from '../../ledger/errors.js';
import { describeIssue } from '../base/json/document.js';
import { pathInside } from '../base/paths.js';
import { occurrences } from '../match/marker/layout.js';
import { holds, type LossReason, presence } from '../match/marker/presence.js';
import { Source } from '../source/source.js';
import { sourceText } from '../source/text.js';
import { isAmong } from '../workspace/file-kinds.js';
import { type Workspace, withRealFolder } from '../workspace/workspace.js';
import type { Fix } from './fix.js';
import { FixSchema, faultOf } from './list.js';

/** The parts of a definition that `add` and `amend` take. */
export interface DefinitionOptions {
  /** From the current folder, or from the root. */
  file?: string;
  marker?: string;
  desc?: string;
  absent?: string;
  count?: number;
  /** The marker may stand in a comment. */
  comment?: boolean;
  /** No tolerance for layout. */
  exact?: boolean;
}

export const MARKER_OPTIONS = ['file', 'marker', 'absent', 'count', 'comment', 'exact'] as const;

export function checkedFix(draft: Partial<Fix>): Fix {
  const result = v.safeParse(FixSchema, draft, { abortEarly: true });
  const fault = result.success ? faultOf(result.output) : describeIssue(result.issues[0]);
  if (fault) throw new WitnessError('usage', `fix ${JSON.stringify(draft.id)}: ${fault}`);
  return result.output as Fix;
}

export function pathFromRoot({ cwd, root }: Workspace, typed: string): string {
  const slashed = typed.replaceAll('\\', '/');
  const candidates = [cwd, root].flatMap((start) => {
    const absolute = resolve(start, slashed);
    return pathInside(root, absolute) ?? pathInside(root, withRealFolder(absolute)) ?? [];
  });
  const path = candidates.find((candidate) => existsSync(join(root, candidate))) ?? candidates[0];
  if (path === undefined)
    throw new WitnessError('invalid-input', `${typed} leaves the repository. Name a file inside ${root}.`);
  return path;
}

export async function sourceFor(workspace: Workspace, path: string): Promise<Source> {
  if (isAmong(path, workspace.ownPaths())) {
    throw new WitnessError('usage', `${path} holds the markers themselves, so a marker in it proves nothing`);
  }
  const bytes = await workspace.tree.read(path);
  if (!bytes)
    throw new WitnessError('not-found', `${path} does not exist. Check the path; build first if it is generated.`);
  return Source.of(sourceText(path, bytes));
}

/**
 * Throws unless the fix is there. It gets `string` where the marker stands only in strings and, with `asWord`, `word` where
 * the marker's ends are token boundaries, so that `limit = 100` is not found in `limit = 1000`.
 */
export function fittedTo(source: Source, draft: Fix, asWord: boolean | undefined): Fix {
  requirePresent(draft, source);
  const strict = { ...draft, word: false, strict: true };
  const isQuoted = !draft.string && !holds(strict, source) && holds({ ...strict, string: true }, source);
  const fix = isQuoted ? { ...draft, string: true } : draft;
  if (!asWord) return fix;
  return { ...fix, word: fix.marker !== undefined && holds({ ...fix, word: true, strict: true }, source) };
}

export function onlyInComments(fix: Fix, source: Source): boolean {
  return !holds(fix, source) && holds({ ...fix, comment: true }, source);
}

function requirePresent(fix: Fix, source: Source): void {
  const found = presence(fix, source);
  if (found.present) return;
  const times = () => [...occurrences(fix.marker ?? '', source, fix)].length;
  const why: Record<LossReason, () => string> = {
    'marker-gone': () => `the marker is not in ${fix.file}. Copy it from the file as it stands.`,
    'commented-out': () =>
      `the marker stands only in a comment in ${fix.file}. Choose one from the code, or pass --comment.`,
    'in-string': () => `the marker stands only in a string in ${fix.file}. Choose one from the code.`,
    unreachable: () =>
      `the marker stands only in code that cannot run in ${fix.file}: behind a return, or under a constant condition. Choose one from live code, or pass --comment.`,
    count: () =>
      `the marker must occur ${fix.count} times in the code of ${fix.file}, and the file has it ${times()} in all.`,
    'came-back': () => `the text that must be absent is in ${fix.file}.`,
  };
  throw new WitnessError('refused', `fix ${JSON.stringify(fix.id)}: ${why[found.reason]()}`);
}
