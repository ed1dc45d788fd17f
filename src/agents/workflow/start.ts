// How a workflow comes to be active in a worktree.
import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { replaceFile } from '../../../ledger/replace.js';
import { requireText } from '../../base/options.js';
import { sample, shellWord } from '../../base/wording.js';
import { type Baseline, takeBaseline } from '../../changes/baseline.js';
import { textAt } from '../../workspace/files.js';
import { Workspace } from '../../workspace/workspace.js';
import { Markdown } from '../specs/markdown.js';
import { specNamed } from './change.js';
import { DERIVED } from './derived.js';
import type { Bound } from './events.js';
import { Flow, type FlowOptions } from './flow.js';
import { ledgerPathOf } from './ledger-path.js';
import { dropPointer, flowRootAround, holdersOf, readPointer } from './pointer.js';
import { presetNamed } from './presets.js';
import { type FlowStatus, statusOf } from './status.js';

export interface StartFlowOptions extends FlowOptions {
  id: string;
  preset?: string;
  /** The spec, which need not exist yet. */
  spec?: string;
  /** A file with the request in the person's own words. */
  intent?: string;
}

/** Takes a baseline, and makes a new workflow the active one in this worktree. */
export function startFlow(options: StartFlowOptions): Promise<FlowStatus> {
  return Workspace.useLocked(options, async (workspace) => {
    const id = requireText(options.id, 'the id');
    const { top, commonDir } = workspace.requireRepository('a workflow').location;
    const [config, text] = [workspace.config(), workspace.configDocument()?.text ?? null];
    const previous = Flow.current(workspace);
    refuseSecond(workspace, previous, id);
    workspace.adopt(config);
    if (Flow.exists(workspace, id)) {
      throw new WitnessError(
        'usage',
        `there is a workflow ${id} already. Choose another id, or run: witness flow resume ${shellWord(id)}`,
      );
    }
    const preset = options.preset ?? config.workflow.preset;
    const definition = presetNamed(preset, config);
    const intent =
      options.intent === undefined ? null : Markdown.read(workspace.fileNamed(options.intent)).lines.join('\n');
    const spec = specNamed(workspace, options.spec);
    if (!config.commands.some(({ required }) => required))
      workspace.note(
        'This workflow cannot end in a success, since the config has no required command, and holds as it is now. Abandon it, add one named "test" to "commands", and start another.',
      );
    else if (
      definition.phases.some(({ kind }) => kind === 'red') &&
      !config.commands.some(({ name }) => name === 'test')
    )
      workspace.note(
        'This workflow cannot pass its red phase, since the config has no command named "test", and holds as it is now. Abandon it, add one to "commands", and start another.',
      );
    const project = basename(basename(commonDir) === '.git' ? dirname(commonDir) : top);
    const baseline = await takeBaseline(workspace, `flow:${id}`);
    const { head, digest, dirty } = baseline;
    const inherited = previous ? leftBy(previous, baseline).filter((path) => dirty.has(path)) : [];
    if (inherited.length > 0)
      workspace.note(`What ${previous?.id} has left uncommitted counts as this workflow's: ${sample(inherited)}`);
    const start = { id, project, preset, definition, config: text, intent, head, baseline: digest, inherited };
    const flow = Flow.fresh(workspace, { ...start, countsWork: true });
    await flow.record({ type: 'start', start: flow.state.start, spec }, options);
    return statusOf(flow);
  });
}

/** Continues from the ledger: after a kill, in a clone, or in another worktree, which then gives the workflow up. */
export function resumeFlow(options: FlowOptions & { id: string }): Promise<FlowStatus> {
  return Workspace.useLocked(options, async (workspace) => {
    const id = requireText(options.id, 'the id');
    const config = workspace.config();
    const current = Flow.current(workspace);
    if (current?.id !== id) refuseSecond(workspace, current, id);
    workspace.adopt(config);
    await takeOver(workspace, id);
    const flow = Flow.named(workspace, id).govern();
    if (flow.state.closed)
      throw new WitnessError('usage', `${flow.id} has been closed as ${flow.state.closed.outcome}. Start another.`);
    await flow.record({ type: 'resume' }, options);
    return statusOf(flow);
  });
}

/** As work from before the next workflow, this would pass that one's gates unseen. */
function leftBy({ id, state: { closed } }: Flow, { dirty, files }: Baseline): string[] {
  const uncommitted = dirty.has(ledgerPathOf(id));
  const isLeft = ({ path, sha256 }: Bound) =>
    closed?.outcome !== 'success' || (uncommitted && sha256 !== (files.get(path)?.sha256 ?? null));
  return closed?.change.filter(isLeft).map(({ path }) => path) ?? [];
}

/** Switching would be a way round the first one's gates. */
function refuseSecond(workspace: Workspace, current: Flow | undefined, id: string): void {
  const pointer = readPointer(workspace.requireRepository('a workflow').location.gitDir);
  const root = flowRootAround(workspace.root) ?? workspace.root;
  const elsewhere = root !== workspace.root;
  if (!pointer || (elsewhere ? pointer.closed : !current || current.state.closed)) return;
  throw new WitnessError(
    'refused',
    `${pointer.id} is active in this worktree${elsewhere ? `, with --root ${shellWord(root)}` : ''}. Complete or abandon it, or use another worktree for ${id}.`,
  );
}

/** A new worktree lacks the ledger, which is not committed yet. */
async function takeOver(workspace: Workspace, id: string): Promise<void> {
  const path = ledgerPathOf(id);
  for (const { gitDir, root } of holdersOf(workspace.requireRepository('a workflow').location, id)) {
    const theirs = textAt(join(root, path));
    const ours = textAt(workspace.fileAt(path).absolute) ?? '';
    if (!theirs?.startsWith(ours)) continue;
    replaceFile(workspace.fileAt(path).absolute, theirs);
    dropPointer(gitDir, id);
    // An untracked copy that is left there makes Git refuse to merge this branch.
    const tracked = await Workspace.use({ root }, ({ tree }) => tree.tracks(path));
    const derived = DERIVED.map((name) => path.replace(/\.jsonl$/, `/${name}`));
    for (const file of tracked ? [] : [path, ...derived]) rmSync(join(root, file), { force: true });
    workspace.note(
      `The workflow has moved here from ${root}.${tracked ? ` Its ledger there, ${path}, is now an old copy.` : ''}`,
    );
  }
}
