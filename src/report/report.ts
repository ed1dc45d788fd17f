import { resolve } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { replaceFile } from '../../ledger/replace.js';
import { type Noted, type ProgressOption, requireText } from '../base/options.js';
import type { Condition } from '../base/outcome.js';
import type { GateOptions } from '../gate/gate.js';
import { type PinOption, pinnedKey } from '../signing/trust.js';
import { refuseOverwrite } from '../workspace/overwrite.js';
import type { WorkspaceOptions } from '../workspace/workspace.js';
import { gather, type Subject } from './gather.js';
import { pageOf } from './page.js';
import { Unread } from './part.js';
import { verdictOf } from './verdict.js';

export interface ReportOptions
  extends Pick<WorkspaceOptions, 'cwd' | 'root' | 'env'>,
    Pick<GateOptions, 'strict' | 'scan'>,
    PinOption,
    ProgressOption {
  /** Their root folders. By default the repository around `cwd`. */
  repositories?: string[];
  /** The verdict is then that of `ci` against it. By default what GitHub Actions or GitLab CI is running for, if any. */
  base?: string;
  /** By default `witness-report.html`. */
  out?: string;
  /** The targets of the release table, as for `contains`. By default the latest tags. */
  in?: string[];
}

export interface ReportResult extends Noted {
  /** Of the page that was written. */
  path: string;
  /** What the page says of each. One that could not be read or checked is 'not-run'. */
  repositories: Condition[];
}

/** Writes one self-contained HTML page. A repository that cannot be read is shown as that, and is no error. */
export async function report(options: ReportOptions = {}): Promise<ReportResult> {
  const { cwd, env, publicKey, repositories = [] } = options;
  const path = resolve(cwd ?? '.', requireText(options.out ?? 'witness-report.html', '--out'));
  refuseOverwrite(path, 'out');
  const base = options.base === undefined ? undefined : requireText(options.base, '--base');
  // A key that is malformed is the caller's mistake, and says nothing of any repository.
  pinnedKey(env ?? process.env, options);
  const asked = { base, strict: options.strict, scan: options.scan, isNamed: repositories.length > 0 };
  if (asked.isNamed && options.root !== undefined)
    throw new WitnessError('usage', 'give either --root or repositories, not both');
  // A named folder is a root, or a submodule that is not checked out would get the verdict of the repository around it.
  const roots = repositories.map((folder) => resolve(cwd ?? '.', requireText(folder, 'a repository')));

  const subjects: Subject[] = [];
  const wanted = roots.length > 0 ? [...new Set(roots)] : [options.root];
  for (const [done, root] of wanted.entries()) {
    const onProgress = (share: number) => options.onProgress?.((done + share) / wanted.length);
    const subject = await gather({ cwd, env, publicKey, root, asked, in: options.in, onProgress });
    subjects.push({ ...subject, name: unusedName(subject.name, subjects) });
  }
  replaceFile(path, pageOf(subjects, new Date()));
  return {
    path,
    repositories: subjects.map((subject) => ({ name: subject.name, ...verdictOf(subject) })),
    notes: subjects.flatMap(({ name, change, notes }) =>
      [...(change instanceof Unread ? [change.why] : []), ...notes].map((note) => `${name}: ${note}`),
    ),
  };
}

function unusedName(name: string, others: Subject[]): string {
  let candidate = name;
  for (let count = 2; others.some((other) => other.name === candidate); count++) candidate = `${name} (${count})`;
  return candidate;
}
