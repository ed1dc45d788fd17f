import { type GitProcess, startGit } from './process.js';

type Answer = Buffer | 'too-large' | undefined;

interface Request {
  limit: number;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/** One `git cat-file --batch` for all object reads. Requests may overlap; answers come in order. */
export class CatFile {
  readonly #process: GitProcess;
  #waiting: Request[] = [];
  #unsent = '';
  #failure: unknown;
  #header = '';
  /** The object being received, with the newline that follows it. */
  #body: { bytes: Buffer | undefined; size: number; received: number } | undefined;

  constructor(cwd: string) {
    this.#process = startGit(cwd, ['cat-file', '--batch']);
    this.#process.child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    const fail = (error: unknown) => {
      this.#failure = error;
      for (const request of this.#waiting.splice(0)) request.reject(error);
    };
    this.#process.ended.then(() => fail(new Error('git cat-file has ended')), fail);
  }

  read(oid: string, limit: number): Promise<Answer> {
    if (this.#failure) return Promise.reject(this.#failure);
    if (this.#unsent === '') setImmediate(() => this.#send());
    this.#unsent += `${oid}\n`;
    return new Promise((resolve, reject) => this.#waiting.push({ limit, resolve, reject }));
  }

  close(): void {
    this.#process.child.stdin.end();
  }

  #send(): void {
    this.#process.child.stdin.write(this.#unsent);
    this.#unsent = '';
  }

  #receive(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; )
      at = this.#body ? this.#receiveBody(chunk, at) : this.#receiveHeader(chunk, at);
  }

  /** `<oid> <type> <size>`, or `<oid> missing`. */
  #receiveHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf('\n', at);
    this.#header += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const size = Number(this.#header.split(' ')[2]);
    this.#header = '';
    if (Number.isNaN(size)) this.#waiting.shift()?.resolve(undefined);
    else
      this.#body = {
        size,
        received: 0,
        bytes: size > (this.#waiting[0]?.limit ?? 0) ? undefined : Buffer.allocUnsafe(size),
      };
    return end + 1;
  }

  #receiveBody(chunk: Buffer, at: number): number {
    const body = this.#body;
    if (!body) return at;
    const end = Math.min(chunk.length, at + body.size + 1 - body.received);
    if (body.bytes) chunk.copy(body.bytes, body.received, at, end);
    body.received += end - at;
    if (body.received > body.size) {
      this.#body = undefined;
      this.#waiting.shift()?.resolve(body.bytes ?? 'too-large');
    }
    return end;
  }
}
