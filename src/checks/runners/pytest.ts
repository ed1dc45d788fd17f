import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJunit } from './junit.js';
import { pythonEnvironment } from './python-redirect.js';
import { foldersAbove, inUserTree, type Runner, type Site } from './runner.js';

const PROJECT_FILES = ['pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg', 'setup.py'];
const PYTHON = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';
/** unittest runs its hooks as part of the test. */
const IN_HOOK = /^\S+:\d+: in (?:async)?(?:setUp|tearDown)$/im;

/** `addopts` may name more paths, whose tests the report would not tell from the file's. */
const onlyPlugin = (file: string) =>
  `def pytest_sessionstart(session):\n    session.config.args[:] = [${JSON.stringify(file)}]\n`;

export const pytest: Runner = {
  name: 'pytest',
  usesPackages: false,
  owns: ({ file, text }) =>
    /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$/.test(file) ||
    (/(?<!conftest)\.py$/.test(file) && /^\s*(?:async )?def test_/m.test(text)),

  command(job) {
    const cwd = foldersAbove(job).find((one) => PROJECT_FILES.some((name) => existsSync(join(one, name)))) ?? job.root;
    const file = join(job.root, job.file);
    const flags = [`--junitxml=${job.report}`, '--tb=short', '--maxfail=0', '-p', 'witness_only'];
    writeFileSync(join(job.own, 'witness_only.py'), onlyPlugin(file));
    // A package's own `src` is no place to import from.
    const sources = existsSync(join(cwd, 'src/__init__.py')) ? [] : [join(cwd, 'src')].filter(existsSync);
    const env = pythonEnvironment(job, [...sources, cwd]);
    return { argv: [...programFor(job), ...flags, file], cwd, env };
  },

  read: ({ report }) => readJunit(report, ({ tag, text }) => tag === 'error' || IN_HOOK.test(text)),
};

/** The project's own environment, or else the active one. */
function programFor(site: Site): string[] {
  const own = foldersAbove(site).flatMap((folder) =>
    ['.venv', 'venv'].map((name) => join(inUserTree(site, folder), name)),
  );
  const environments = [...own, process.env.VIRTUAL_ENV ?? []].flat();
  const python = environments.map((folder) => join(folder, PYTHON)).find(existsSync);
  return python ? [python, '-m', 'pytest'] : ['pytest'];
}
