// The one place where a program of the user's is started: a runner, a trusted command, a rule or a role.
import { randomBytes } from 'node:crypto';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { messageOf } from '../../ledger/errors.js';
import { childEnvironment } from '../base/child-environment.js';
import { MAX_OUTPUT_BYTES } from '../base/limits.js';
import { streamMask } from '../base/secrets.js';
import { guarded } from './guardian.js';
import { descendantsOf, signalGroup, signalOne } from './process-tree.js';

/** How long a process has to end by itself once it is told to, and its pipes to drain. */
const GRACE_MS = 1000;
const TAIL_BYTES = 4000;

export const ENDINGS = ['exited', 'killed', 'timed-out', 'cancelled', 'not-started'] as const;

export interface Captured {
  /** The start of it, up to the limit. */
  kept: Buffer;
  /** The end of it. */
  tail: string;
  bytes: number;
}

export interface Execution {
  ending: (typeof ENDINGS)[number];
  exitCode: number | null;
  /** The ending in words. */
  why: string;
  durationMs: number;
  stdout: Captured;
  stderr: Captured;
}

/** How a caller follows and stops the programs that a call starts. */
export interface Supervision {
  /** Ends the running program and all that it has started. */
  signal?: AbortSignal;
  /** Called with each piece of their output. */
  onOutput?: (chunk: Uint8Array) => void;
}

export interface Launch extends Supervision {
  cwd: string;
  env?: Record<string, string | undefined>;
  timeoutMs?: number;
  /** Text for its standard input, or true to hand it ours. */
  input?: string | true;
}

export function succeeded({ ending, exitCode }: Pick<Execution, 'ending' | 'exitCode'>): boolean {
  return ending === 'exited' && exitCode === 0;
}

/** Runs a program without a shell. Nothing of its process group outlives the call, and its output has no secret. */
export async function execute([program = '', ...args]: string[], launch: Launch): Promise<Execution> {
  const { cwd, input, signal, timeoutMs } = launch;
  const started = performance.now();
  const mark = `WITNESS_PROCESS_${randomBytes(8).toString('hex')}`;
  const child = signal?.aborted
    ? undefined
    : spawn(program, args, {
        cwd,
        env: childEnvironment({ ...launch.env, [mark]: '1' }),
        stdio: [input === true ? 'inherit' : 'pipe', 'pipe', 'pipe'],
        detached: process.platform !== 'win32',
        windowsHide: true,
      });
  const [stdout, stderr] = [capture(child?.stdout, launch), capture(child?.stderr, launch)];
  const result = (ending: Execution['ending'], why: string, exitCode: number | null = null): Execution => {
    const durationMs = Math.round(performance.now() - started);
    return { ending, exitCode, why, durationMs, stdout: stdout(), stderr: stderr() };
  };
  if (!child) return result('cancelled', 'was cancelled');
  const { pid } = child;
  if (pid === undefined) {
    const error = await new Promise((resolve) => child.on('error', resolve));
    return result('not-started', `could not be started: ${messageOf(error)}`);
  }

  const release = guarded({ pid, mark });
  // A program need not read its input.
  child.stdin?.on('error', () => {}).end(input === true ? '' : input);
  const exited = new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
  const closed = new Promise((resolve) => child.on('close', resolve));
  const stopped = await interruption(exited, launch);
  const briefly = (event: Promise<unknown>) => Promise.race([event, sleep(GRACE_MS, undefined, { ref: false })]);
  if (stopped) {
    const before = descendantsOf(pid, mark);
    signalGroup(pid, 'SIGTERM');
    await briefly(exited);
    for (const descendant of [...before, ...descendantsOf(pid, mark)]) signalOne(descendant, 'SIGKILL');
  }
  signalGroup(pid, 'SIGKILL');
  release();
  await briefly(closed);
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();

  if (stopped) return result(stopped, stopped === 'cancelled' ? 'was cancelled' : `timed out after ${timeoutMs} ms`);
  if (child.exitCode === null) return result('killed', `was killed by ${child.signalCode}`);
  return result('exited', `exited with ${child.exitCode}`, child.exitCode);
}

function interruption(exited: Promise<void>, { signal, timeoutMs }: Launch) {
  const settled = new AbortController();
  return new Promise<'timed-out' | 'cancelled' | undefined>((resolve) => {
    exited.then(() => resolve(undefined));
    signal?.addEventListener('abort', () => resolve('cancelled'), { signal: settled.signal });
    if (timeoutMs !== undefined)
      sleep(timeoutMs, 'timed-out' as const, { signal: settled.signal }).then(resolve, () => {});
  }).finally(() => settled.abort());
}

function capture(stream: Readable | null | undefined, { onOutput }: Supervision): () => Captured {
  const chunks: Buffer[] = [];
  let [bytes, tail] = [0, Buffer.alloc(0)];
  const mask = streamMask();
  const take = (chunk: Buffer) => {
    if (chunk.length === 0) return;
    if (bytes < MAX_OUTPUT_BYTES) chunks.push(chunk.subarray(0, MAX_OUTPUT_BYTES - bytes));
    bytes += chunk.length;
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    onOutput?.(chunk);
  };
  stream?.on('data', (chunk: Buffer) => take(mask(chunk)));
  return () => {
    take(mask());
    return { kept: Buffer.concat(chunks), tail: tail.toString(), bytes };
  };
}
