// The files that stand beside specs and are none: task lists, and the designs, plans and proposals of the three tools.
import { posix } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { attempt } from '../../workspace/committed.js';
import type { Workspace } from '../../workspace/workspace.js';
import { TASK_LIST } from './citations.js';
import { specReader } from './criteria/parse.js';
import type { ParsedSpec } from './dialects/index.js';

const TOOLS = [
  { folder: /(?:^|\/)\.kiro\//, spec: 'requirements.md' },
  { folder: /(?:^|\/)openspec\//, spec: 'spec.md' },
];

const nameOf = (path: string) => posix.basename(path).toLowerCase();

/** Any other file is taken for a spec, so that one which lost its criteria fails. */
export async function companionsAmong(workspace: Workspace, paths: string[]): Promise<Set<string>> {
  const readSpec = specReader(workspace);
  const read = (path: string) => attempt(() => readSpec(path));
  const specs = new Set<string>();
  for (const path of paths.filter((one) => TOOLS.some(({ spec }) => nameOf(one) === spec)))
    if ('dialect' in (await read(path))) specs.add(path);
  const features = new Set([...specs].map(posix.dirname).filter((folder) => folder !== '.'));
  const isInFeature = (path: string): boolean =>
    path !== '.' && (features.has(path) || isInFeature(posix.dirname(path)));
  const companions = new Set<string>();
  for (const path of paths) {
    const [name, tool] = [nameOf(path), TOOLS.find(({ folder }) => folder.test(path))];
    if (specs.has(path) || name === 'spec.md' || name === tool?.spec) continue;
    const [isList, isTools] = [name === TASK_LIST, tool !== undefined || isInFeature(path)];
    if (!isList && !isTools && !(name === 'readme.md' && specs.size > 0)) continue;
    if ((isList && isTools) || !isOurs(await read(path), isList)) companions.add(path);
  }
  return companions;
}

/** Whether it has criteria in our own dialect, or may have. A task list often names them outside their section. */
function isOurs(spec: ParsedSpec | WitnessError, isList: boolean): boolean {
  if (spec instanceof WitnessError) return true;
  const isMisplaced = !isList && spec.problems.some(({ code }) => code === 'wrong-section');
  return spec.dialect === undefined && (spec.criteria.length > 0 || isMisplaced);
}
