import { startGit } from './process.js';

interface Found {
  oid: string;
  /** Undefined past the limit that was asked for. */
  bytes: Buffer | undefined;
}

/** One `git cat-file --batch` for all object reads. Requests may overlap; answers come in order. */
export function startCatFile(cwd: string) {
  const { child, ended } = startGit(cwd, ['cat-file', '--batch']);
  const waiting: { limit: number; resolve(found?: Found): void; reject(error: unknown): void }[] = [];
  let unsent = '';
  let failure: unknown;
  let header = '';
  /** The object being received, with the newline that follows it. */
  let body: (Found & { size: number; received: number }) | undefined;

  /** Takes a header or a body, as far as the chunk has it, and returns where it has stopped. */
  function receive(chunk: Buffer, at: number): number {
    if (!body) return receiveHeader(chunk, at);
    const end = Math.min(chunk.length, at + body.size + 1 - body.received);
    if (body.bytes) chunk.copy(body.bytes, body.received, at, end);
    body.received += end - at;
    if (body.received > body.size) {
      waiting.shift()?.resolve(body);
      body = undefined;
    }
    return end;
  }

  /** `<oid> <type> <size>`, or `<oid> missing`. */
  function receiveHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf('\n', at);
    header += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [oid = '', , digits] = header.split(' ');
    const size = Number(digits);
    header = '';
    if (Number.isNaN(size)) waiting.shift()?.resolve();
    else
      body = { oid, size, received: 0, bytes: size > (waiting[0]?.limit ?? 0) ? undefined : Buffer.allocUnsafe(size) };
    return end + 1;
  }

  function fail(error: unknown): void {
    failure = error;
    for (const request of waiting.splice(0)) request.reject(error);
  }

  function send(): void {
    child.stdin.write(unsent);
    unsent = '';
  }

  function read(name: string, limit: number): Promise<Found | undefined> {
    if (failure) return Promise.reject(failure);
    if (unsent === '') setImmediate(send);
    unsent += `${name}\n`;
    return new Promise((resolve, reject) => waiting.push({ limit, resolve, reject }));
  }

  child.stdout.on('data', (chunk: Buffer) => {
    for (let at = 0; at < chunk.length; ) at = receive(chunk, at);
  });
  ended.then(() => fail(new Error('git cat-file has ended')), fail);
  return { read, close: () => void child.stdin.end() };
}
