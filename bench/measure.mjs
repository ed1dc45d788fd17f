import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/bin/witness.cjs', import.meta.url));
const PEAK = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));

/** Without the user's Git settings and keys, and without NODE_EXTRA_CA_CERTS, which slows every start. */
const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', TMPDIR: process.env.TMPDIR };

/** Runs a program and returns its output. Any other status is an error: a quick failure is no measurement. */
export function run(cwd, [program, ...args], { status = 0, input, quiet, variables } = {}) {
  const stdio = ['pipe', quiet ? 'ignore' : 'pipe', 'pipe', 'pipe'];
  const result = spawnSync(program, args, {
    cwd,
    env: { ...env, ...variables },
    input,
    stdio,
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  if (![status].flat().includes(result.status))
    throw new Error(`${args.join(' ')}: exit ${result.status}\n${result.stderr}`);
  return result;
}

export const git = (cwd, ...args) => run(cwd, ['git', ...args]).stdout.trim();

/** Something to time. `before` runs outside the clock. */
export function job(cwd, argv, options = {}) {
  return { before: options.before, work: () => run(cwd, argv, { quiet: true, ...options }) };
}

/** A job for Node, whose peak memory can be measured too. */
function inNode(cwd, args, options = {}) {
  return {
    ...job(cwd, [process.execPath, ...args], options),
    megabytes() {
      options.before?.();
      return Number(run(cwd, [process.execPath, '-r', PEAK, ...args], options).output[3]) / 1024;
    },
  };
}

export function witness(cwd, args, options = {}) {
  return {
    ...inNode(cwd, [CLI, ...args], options),
    json: () => JSON.parse(run(cwd, [process.execPath, CLI, ...args, '--json'], options).stdout),
  };
}

/** A program that imports the library, and makes one call. */
export function library(cwd, name, options) {
  const program = `import { ${name} } from '${import.meta.resolve('git-witness')}'; await ${name}(${JSON.stringify(options)});`;
  return inNode(cwd, ['--input-type=module', '-e', program]);
}

export const nodeStart = job('.', [process.execPath, '-e', '0']);

/** The median milliseconds of each job. They take turns, so that a busy moment slows them alike. */
export function medians(jobs, budget = 4000) {
  const times = jobs.map(() => []);
  const deadline = performance.now() + budget;
  for (let round = 0; round < 3 || (round < 21 && performance.now() < deadline); round++) {
    for (const [index, { before, work }] of jobs.entries()) {
      if (times[index][0] > 20_000) continue;
      before?.();
      const start = performance.now();
      work();
      times[index].push(performance.now() - start);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
}
