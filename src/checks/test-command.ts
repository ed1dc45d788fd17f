// How a project runs its tests and its build, going by the files at its root.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { namesIn, readFile } from '../workspace/files.js';
import { scriptsIn } from './package-scripts.js';

/** `inputs` decide what it checks. */
interface TestCommand {
  argv: string[];
  inputs?: string[];
}

type Project = ReturnType<typeof projectAt>;

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const PYTHON_SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];

function managerOf({ has, text }: Project): string {
  return (
    /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(text('package.json'))?.[1] ??
    Object.entries(LOCK_FILES).find(([name]) => has(name))?.[1] ??
    'npm'
  );
}

function packageScript(project: Project): TestCommand | undefined {
  const script = scriptsIn(Buffer.from(project.text('package.json'))).get('test');
  // `npm init` writes a script that only fails.
  if (typeof script !== 'string' || !script.trim() || script.includes('no test specified')) return undefined;
  const manager = managerOf(project);
  // `bun test` is Bun's own runner, and not the script.
  return { argv: manager === 'bun' ? ['bun', 'run', 'test'] : [manager, 'test'] };
}

/** The `build` script of a package or, where that has none, those of its workspace. */
export function findBuildCommand(folder: string, root: string): string[] | undefined {
  const [project, manager] = [projectAt(folder), managerOf(projectAt(root))];
  if (scriptsIn(Buffer.from(project.text('package.json'))).has('build')) return [manager, 'run', 'build'];
  if (project.has('pnpm-workspace.yaml')) return ['pnpm', '--recursive', '--if-present', 'run', 'build'];
  const isWorkspace = /"workspaces"\s*:/.test(project.text('package.json'));
  return isWorkspace ? ['npm', 'run', 'build', '--workspaces', '--if-present'] : undefined;
}

function pytest({ has, text, namesIn }: Project): TestCommand | undefined {
  const isUsed =
    has('pytest.ini') ||
    PYTHON_SETTINGS.some((name) => /\bpytest\b/.test(text(name))) ||
    ['.', 'tests', 'test'].flatMap(namesIn).some((name) => /^(?:conftest|test_.*|.*_test)\.py$/.test(name));
  if (!isUsed) return undefined;
  const manager = ['uv', 'poetry'].find((name) => has(`${name}.lock`));
  const own =
    ['.venv/bin/python', 'venv/bin/python'].find(has) ?? (process.platform === 'win32' ? 'python' : 'python3');
  // As a module, it has the root on its path.
  return { argv: [...(manager ? [manager, 'run', 'python'] : [own]), '-m', 'pytest'] };
}

/** For a tool that is known by one file. */
function byFile(file: string, ...argv: string[]) {
  return ({ has }: Project): TestCommand | undefined => (has(file) ? { argv } : undefined);
}

function makeTarget({ text, namesIn }: Project): TestCommand | undefined {
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => namesIn('.').includes(name));
  return file && /^test[ \t]*:(?!:*=)/m.test(text(file)) ? { argv: ['make', 'test'], inputs: [`/${file}`] } : undefined;
}

/** The first that knows the project counts. */
const FINDERS = [
  packageScript,
  byFile('Cargo.toml', 'cargo', 'test'),
  byFile('go.mod', 'go', 'test', './...'),
  byFile('mvnw', './mvnw', 'test'),
  byFile('pom.xml', 'mvn', 'test'),
  byFile('gradlew', './gradlew', 'test'),
  byFile('build.gradle', 'gradle', 'test'),
  byFile('build.gradle.kts', 'gradle', 'test'),
  byFile('mix.exs', 'mix', 'test'),
  byFile('.rspec', 'bundle', 'exec', 'rspec'),
  pytest,
  makeTarget,
];

function projectAt(root: string) {
  const has = (name: string) => ifExists(() => statSync(join(root, name)).isFile()) ?? false;
  return {
    has,
    /** Empty where there is no such file. */
    text: (name: string) => (has(name) && readFile(join(root, name), name, DOCUMENT_LIMIT)?.toString()) || '',
    namesIn: (folder: string) => namesIn(join(root, folder)),
  };
}

export const findTestCommand = (root: string) => FINDERS.map((find) => find(projectAt(root))).find(Boolean);
