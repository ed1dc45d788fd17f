// A lock is a folder holding one file, named for its owner: `<pid>.<nonce>.<host>`. It is taken by renaming a prepared
// folder into place, which fails while the folder there has an owner in it. A dead owner is removed by name, so that
// two waiters cannot both break the lock. Locks that expire by heartbeat do not suit us: the holder's work is
// synchronous, so it could not beat, and a dead holder would cost every waiter the full period.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, ifExists, WitnessError } from './errors.js';

/** How long one owner may keep others waiting. */
const PATIENCE_MS = 120_000;
/** An owner on another host, such as a container that is gone, cannot be asked whether it lives. */
const FOREIGN_EXPIRY_MS = 60_000;

export async function withLock<T>(lock: string, work: () => T | Promise<T>): Promise<T> {
  const owner = `${process.pid}.${randomBytes(6).toString('hex')}.${encodeURIComponent(hostname())}`;
  await acquire(lock, owner);
  try {
    return await work();
  } finally {
    evict(lock, owner);
  }
}

async function acquire(lock: string, owner: string): Promise<void> {
  let waitingFor = { holder: '', since: 0 };
  while (!tryLock(lock, owner)) {
    const [holder = ''] = ifExists(() => readdirSync(lock)) ?? [];
    if (holder === '' || isDead(lock, holder)) evict(lock, holder);
    if (holder !== waitingFor.holder || waitingFor.since === 0) waitingFor = { holder, since: Date.now() };
    if (Date.now() - waitingFor.since > PATIENCE_MS) {
      const pid = holder.split('.')[0];
      throw new WitnessError('locked', `process ${pid} holds ${lock}. If it is not witness, delete that folder.`);
    }
    await sleep(5 + Math.random() * 30);
  }
}

function tryLock(lock: string, owner: string): boolean {
  const prepared = `${lock}.${owner}`;
  try {
    mkdirSync(prepared, { recursive: true });
    writeFileSync(join(prepared, owner), '');
    renameSync(prepared, lock);
    return true;
  } catch (error) {
    rmSync(prepared, { recursive: true, force: true });
    // Windows reports a rename onto a folder as EPERM.
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EPERM')) return false;
    throw error;
  }
}

function isDead(lock: string, holder: string): boolean {
  const [pid, , ...host] = holder.split('.');
  if (host.join('.') !== encodeURIComponent(hostname())) {
    return Date.now() - (ifExists(() => statSync(join(lock, holder)).mtimeMs) ?? 0) > FOREIGN_EXPIRY_MS;
  }
  return !isAlive(Number(pid));
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}

function evict(lock: string, holder: string): void {
  if (holder !== '') rmSync(join(lock, holder), { force: true });
  try {
    rmdirSync(lock);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTEMPTY', 'EEXIST')) throw error;
  }
}
