// A `kill -9` leaves us no time to clean up. So another process holds the far end of a pipe, and does it when that closes.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** A process group, with the mark in its members' environment, or a folder. */
type Charge = { pid: number; mark: string } | { folder: string };

const PROGRAM = `
const fs = require('node:fs');
const charges = new Set();
const tried = (act) => { try { return act(); } catch {} };
require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => charges.delete(line) || charges.add(line))
  .on('close', () => {
    const left = [...charges].map((line) => JSON.parse(line));
    for (const { pid, mark } of left.filter(({ pid }) => pid)) {
      if (process.platform === 'win32') require('node:child_process').spawnSync('taskkill', ['/pid', pid, '/t', '/f']);
      else tried(() => process.kill(-pid, 'SIGKILL'));
      for (const name of tried(() => fs.readdirSync('/proc')) ?? [])
        tried(() => fs.readFileSync('/proc/' + name + '/environ', 'latin1').includes(mark) && process.kill(+name, 'SIGKILL'));
    }
    for (const { folder } of left)
      if (folder) tried(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  });
`;

let guardian: ChildProcess | undefined;
let charges = 0;

function started(): ChildProcess {
  const child = spawn(process.execPath, ['-e', PROGRAM], {
    cwd: '/',
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  (child.stdin as Socket | null)?.on('error', () => {}).unref();
  return child;
}

/** Has it ended or deleted if this process dies before the function that is returned is called. */
export function guarded(charge: Charge): () => void {
  guardian ??= started();
  // The same line again takes a charge back, so each has a number of its own.
  const line = `${JSON.stringify({ ...charge, number: ++charges })}\n`;
  const toggle = () => void guardian?.stdin?.write(line);
  toggle();
  return toggle;
}
