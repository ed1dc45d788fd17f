// Spreads wide work over the cores. Each thread starts at its own part of the work, where its neighbours share files,
// and goes on to whatever is left.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';

const BATCH = 16;
/** With fewer items for each, a thread costs more to start and warm up than it saves. */
const ITEMS_PER_THREAD = 64;
/** Each has its own copy of what has been read. */
const MOST_THREADS = 4;

export interface Job<Result> {
  size: number;
  isWide: boolean;
  run(indexes: number[]): Promise<Result[]>;
}

/** How another thread makes the same job: see thread-main.ts. */
export interface Recipe {
  name: 'contains' | 'backports';
  given: unknown;
}

export interface Order extends Recipe {
  place: WorkspaceOptions;
  /** For each batch, whether a thread has taken it. */
  taken: Int32Array;
  first: number;
}

const indexesOf = (batch: number, size: number) =>
  Array.from({ length: Math.min(BATCH, size - batch * BATCH) }, (_, at) => batch * BATCH + at);

export async function work<R>(
  job: Job<R>,
  { taken, first }: Pick<Order, 'taken' | 'first'>,
  deliver: (batch: number, results: R[]) => void,
) {
  for (let step = 0; step < taken.length; step++) {
    const batch = (first + step) % taken.length;
    if (Atomics.exchange(taken, batch, 1) === 0) deliver(batch, await job.run(indexesOf(batch, job.size)));
  }
}

/** The results, in order. */
export async function spread<R>(
  workspace: Workspace,
  recipe: Recipe,
  job: Job<R>,
  onProgress?: (share: number) => void,
): Promise<R[]> {
  const taken = new Int32Array(new SharedArrayBuffer(4 * Math.ceil(job.size / BATCH)));
  const done = new Map<number, R[]>();
  const deliver = (batch: number, results: R[]) => {
    done.set(batch, results);
    onProgress?.(done.size / taken.length);
  };
  const threads = job.isWide
    ? Math.min(availableParallelism(), MOST_THREADS, Math.floor(job.size / ITEMS_PER_THREAD))
    : 1;
  const ended = Array.from({ length: Math.max(0, threads - 1) }, (_, index) => {
    const first = Math.floor(((index + 1) * taken.length) / threads);
    const order: Order = { ...recipe, place: workspace.place(), taken, first };
    const worker = new Worker(new URL('./thread-main.js', import.meta.url), { workerData: order, execArgv: [] });
    worker.on('message', ([batch, results]) => deliver(batch, results));
    // What a thread leaves undone is done again below, where its error can be told.
    return once(worker, 'exit').catch(() => {});
  });
  try {
    await work(job, { taken, first: 0 }, deliver);
  } finally {
    taken.fill(1);
    await Promise.all(ended);
  }
  for (const batch of taken.keys()) if (!done.has(batch)) deliver(batch, await job.run(indexesOf(batch, job.size)));
  return [...taken.keys()].flatMap((batch) => done.get(batch) ?? []);
}
