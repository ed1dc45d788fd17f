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

export interface Built {
  /** The state with the build's output. */
  overlay: Overlay;
  /** Why it has failed. What it has written until then may be enough. */
  failure?: string;
}

const ofScratch = new WeakMap<Scratch, Builds>();

export class Builds {
  /** For each test file, once that is known, whether it needs the build. */
  readonly needs = new Map<string, boolean>();
  /** The files that have passed although the build had failed. */
  readonly undemanding = new Set<string>();
  readonly #scratch: Scratch;
  readonly #built = new Map<string, Built>();

  static of(scratch: Scratch): Builds {
    const builds = ofScratch.get(scratch) ?? new Builds(scratch);
    ofScratch.set(scratch, builds);
    return builds;
  }

  private constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  /** What the config says is always run. */
  get configured(): Recipe | undefined {
    const { prove, commands } = this.#scratch.workspace.config();
    const argv = prove.build ?? commands.find(({ name }) => name === 'build')?.argv;
    return argv && { argv, cwd: this.#scratch.root };
  }

  /** The outermost script, which builds the packages that the test's own depends on too. */
  scriptFor(site: Site): Recipe | undefined {
    const folders = foldersAbove(site).filter((folder) => folder.startsWith(site.root));
    return folders.toReversed().flatMap((cwd) => {
      const argv = findBuildCommand(cwd, site.top);
      return argv ? { argv, cwd } : [];
    })[0];
  }

  async build({ argv, cwd }: Recipe, overlay: Overlay, supervision: Supervision): Promise<Built> {
    const key = JSON.stringify([cwd, [...overlay].map(([path, content]) => [path, content && sha256(content.bytes)])]);
    const known = this.#built.get(key);
    if (known) return known;
    const scratch = this.#scratch;
    await scratch.reset(overlay);
    const { timeoutMs } = scratch.workspace.config().prove;
    const execution = await launchIn(scratch, argv, { ...supervision, cwd, timeoutMs });
    const printed = `${execution.stdout.tail}\n${execution.stderr.tail}`;
    const said = gistOf(printed.match(/.*\berror\b.*/i)?.[0] ?? execution.stderr.tail);
    const failure = succeeded(execution) ? undefined : `the build ${execution.why}${said && `: ${said}`}`;
    const built = { overlay: new Map([...overlay, ...scratch.written()]), failure };
    this.#built.set(key, built);
    return built;
  }
}
