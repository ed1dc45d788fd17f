// Starts a program in a scratch copy, with nothing in its environment that leads back to the user's tree.
import { existsSync, mkdtempSync } from 'node:fs';
import { delimiter, isAbsolute, join, sep } from 'node:path';
import { type Execution, execute, type Launch } from '../checks/execute.js';
import { pythonEnvironment } from '../checks/runners/python-redirect.js';
import { inCopy } from './packages.js';
import type { Scratch } from './scratch.js';
import { removeScratchFolder } from './scratch-folder.js';

/** What an outer test runner or a Git hook has set, and would mislead the inner one or lead it to the user's index. */
const INHERITED =
  /^(?:NODE_TEST_CONTEXT|NODE_V8_COVERAGE|NODE_COMPILE_CACHE|VITEST(?:_\w+)?|JEST_WORKER_ID|PYTEST_CURRENT_TEST|FORCE_COLOR|INIT_CWD|OLDPWD|npm_(?:package_\w+|config_local_prefix)|GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX))$/;

/** Gives `work` an empty folder, and the environment for a program that uses it. */
export async function withOwnFolder<T>(
  scratch: Scratch,
  work: (own: string, env: Record<string, string | undefined>) => Promise<T>,
): Promise<T> {
  const own = mkdtempSync(scratch.folder + sep);
  const temporary = mkdtempSync(own + sep);
  const dropped = Object.keys(process.env).filter((name) => INHERITED.test(name));
  const NODE_PATH = process.env.NODE_PATH?.split(delimiter)
    .map((path) => inCopy(scratch, path))
    .join(delimiter);
  try {
    return await work(own, {
      ...Object.fromEntries(dropped.map((name) => [name, undefined])),
      ...Object.fromEntries(['TMPDIR', 'TEMP', 'TMP'].map((name) => [name, temporary])),
      // pnpm would take the copy's packages for stale, and install them anew.
      ...Object.fromEntries(['npm', 'pnpm'].map((tool) => [`${tool}_config_verify_deps_before_run`, 'false'])),
      NODE_PATH,
      CARGO_TARGET_DIR: join(scratch.workspace.scratch(), 'cargo'),
    });
  } finally {
    removeScratchFolder(own);
  }
}

/** For one of the project's own commands, in the copy as it is now. */
export function launchIn(scratch: Scratch, [program = '', ...args]: string[], launch: Launch): Promise<Execution> {
  // An ignored program, such as that of a virtual environment, is only in the user's tree.
  const users = join(scratch.workspace.root, program);
  const isIgnored = program.includes('/') && !isAbsolute(program) && !existsSync(join(launch.cwd, program));
  scratch.prepareRun({ usesPackages: true });
  return withOwnFolder(scratch, (own, env) => {
    const python = pythonEnvironment({ own, top: scratch.top, userTop: scratch.userTop });
    const argv = [isIgnored && existsSync(users) ? users : program, ...args];
    return execute(argv, { ...launch, env: { ...env, ...python, PWD: launch.cwd } });
  });
}
