import { spawn, spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { hasCode, WitnessError } from '../../ledger/errors.js';
import { childEnvironment } from '../base/child-environment.js';

const SETTINGS = {
  LC_ALL: 'C',
  // Reading must never write the index.
  GIT_OPTIONAL_LOCKS: '0',
  // A replace ref would show other content under the same commit id.
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_TERMINAL_PROMPT: '0',
  // Into a pipe Git flushes after each commit, and we would wake for each. `cat-file --batch` answers at once regardless.
  GIT_FLUSH: '0',
  // Hooks get these for the repository that they run in, which need not be the one at `--root`.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  // These change how paths match and how patches look.
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_DIFF_OPTS: undefined,
};

/** By the folder that Git is started in: the further stores of objects that it reads. */
export const borrowed = new Map<string, Set<string>>();

/** As Git lists stores of objects. In quotes, a path may hold the delimiter. */
export const storeList = (folders: Iterable<string>) =>
  [...[...folders].map((folder) => JSON.stringify(folder)), process.env.GIT_ALTERNATE_OBJECT_DIRECTORIES ?? []]
    .flat()
    .join(delimiter);

interface GitCall {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** Exit statuses besides 0 that are answers, not failures. */
  accept?: number[];
}

export class NoGitProgram extends WitnessError {
  constructor() {
    super('git', 'this needs the git program, which is not on PATH. Install Git.');
  }
}

const notStarted = (error: Error) => (hasCode(error, 'ENOENT') ? new NoGitProgram() : error);

/** An error is shown on one line, and Git's advice runs over several. */
function failure(cwd: string, args: string[], stderr: string): WitnessError {
  const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  const said = stderr.trim().replace(/([.:]?)\s*\n\s*/g, (_, stop) => `${stop || '.'} `);
  return new WitnessError('git', `git ${command} failed in ${cwd}: ${said}`);
}

export function runGitSync(cwd: string, args: string[], { accept = [], input }: Omit<GitCall, 'env'> = {}): Buffer {
  const options = { cwd, env: childEnvironment(SETTINGS), windowsHide: true, input, maxBuffer: Infinity };
  const { error, status, stdout, stderr } = spawnSync('git', args, options);
  if (error) throw notStarted(error);
  if (status !== 0 && !accept.includes(status ?? -1)) throw failure(cwd, args, stderr.toString());
  return stdout;
}

/** `ended` settles when the process has ended and its output is read. It rejects for a status that is not accepted. */
export function startGit(cwd: string, args: string[], { input, env, accept = [] }: GitCall = {}) {
  const stores = borrowed.get(cwd);
  const settings = { ...SETTINGS, ...(stores && { GIT_ALTERNATE_OBJECT_DIRECTORIES: storeList(stores) }), ...env };
  const child = spawn('git', args, { cwd, env: childEnvironment(settings), windowsHide: true });
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr = (stderr + chunk).slice(-2000);
  });
  // A process that ends early breaks the pipe, and `ended` tells why it ended.
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);
  const ended = new Promise<number>((resolve, reject) => {
    child.on('error', (error) => reject(notStarted(error)));
    child.on('close', (status) => {
      if (status !== null && (status === 0 || accept.includes(status))) resolve(status);
      else reject(failure(cwd, args, stderr));
    });
  });
  ended.catch(() => {});
  return { child, ended };
}

/** A command's output as it comes. Leaving the loop early ends the process. */
export async function* streamGit(cwd: string, args: string[], call: GitCall = {}): AsyncGenerator<Buffer, void> {
  const { child, ended } = startGit(cwd, args, { input: '', ...call });
  try {
    yield* child.stdout;
    await ended;
  } finally {
    child.kill();
  }
}

export async function runGit(cwd: string, args: string[], call?: GitCall): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of streamGit(cwd, args, call)) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

/** What a command lists under `-z`. */
export async function listOf(cwd: string, args: string[], call?: GitCall): Promise<string[]> {
  return (await runGit(cwd, args, call)).split('\0').slice(0, -1);
}

/** For a question to which Git may have no answer, and then prints nothing. */
export async function answerOf(cwd: string, args: string[], accept = [1]): Promise<string | undefined> {
  return (await runGit(cwd, args, { accept })).trim() || undefined;
}

/** The records of a stream, a chunk's worth at a time. Each ends with the byte `terminator`, which is left out. */
export async function* records(chunks: AsyncIterable<Buffer>, terminator: string): AsyncGenerator<string[], void> {
  let pending: Buffer[] = [];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(terminator);
    if (end >= 0)
      yield Buffer.concat([...pending, chunk.subarray(0, end)])
        .toString()
        .split(terminator);
    pending = end >= 0 ? [chunk.subarray(end + 1)] : [...pending, chunk];
  }
}
