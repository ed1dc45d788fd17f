// What each further thread runs: see threads.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { Workspace } from '../workspace/workspace.js';
import { backportsJob } from './backports.js';
import { containsJob } from './contains.js';
import { type Job, type Order, work } from './threads.js';

const JOBS = { contains: containsJob, backports: backportsJob };
const order: Order = workerData;

await Workspace.use(order.place, async (workspace) => {
  const job: Job<unknown> = await JOBS[order.name](workspace, order.given as never);
  await work(job, order, (batch, results) => parentPort?.postMessage([batch, results]));
});
