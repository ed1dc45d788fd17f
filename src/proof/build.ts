// Builds each state of a scratch copy for itself, so that no test meets the output of other code.
import { sha256 } from '../../ledger/canonical.js';
import { type Supervision, succeeded } from '../checks/execute.js';
import { gistOf } from '../checks/runners/failures.js';
import { foldersAbove, type Site } from '../checks/runners/runner.js';
import { findBuildCommand } from '../checks/test-command.js';
import { launchIn } from './launch.js';
import type { Overlay } from './overlay.js';
import type { Scratch } from './scratch.js';

interface Recipe {
  argv: string[];
  cwd: string;
}

/** What the config says is always run. */
export function configuredBuild({ workspace, root }: Scratch): Recipe | undefined {
  const { prove, commands } = workspace.config();
  const argv = prove.build ?? commands.find(({ name }) => name === 'build')?.argv;
  return argv && { argv, cwd: root };
}

/** The outermost script, which builds the packages that the test's own depends on too. */
export function buildScriptFor(site: Site): Recipe | undefined {
  const folders = foldersAbove(site).filter((folder) => folder.startsWith(site.root));
  return folders.toReversed().flatMap((cwd) => {
    const argv = findBuildCommand(cwd, site.top);
    return argv ? { argv, cwd } : [];
  })[0];
}

/** Gives the state with the build's output, and why it has failed. What it has written until then may be enough. */
export async function build(scratch: Scratch, { argv, cwd }: Recipe, overlay: Overlay, supervision: Supervision) {
  const key = JSON.stringify([cwd, [...overlay].map(([path, content]) => [path, content && sha256(content.bytes)])]);
  const known = scratch.builds.states.get(key);
  if (known) return known;
  await scratch.reset(overlay);
  const { timeoutMs } = scratch.workspace.config().prove;
  const execution = await launchIn(scratch, argv, { ...supervision, cwd, timeoutMs });
  const printed = `${execution.stdout.tail}\n${execution.stderr.tail}`;
  const said = gistOf(printed.match(/.*\berror\b.*/i)?.[0] ?? execution.stderr.tail);
  const failure = succeeded(execution) ? undefined : `the build ${execution.why}${said && `: ${said}`}`;
  const built = { overlay: new Map([...overlay, ...scratch.written()]), failure };
  scratch.builds.states.set(key, built);
  return built;
}
