// Takes the lines of a history apart, one after another. Most of a line is the states of the fixes, and few of those
// differ from the line next to it. So a state is parsed only where its bytes are not those of one that has just been.
import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../ledger/entry.js';
import { Room } from '../../ledger/room.js';
import { ifReadable } from '../base/lenient.js';
import type { Evidence } from './evidence.js';

/** A line of version 1, whose keys are in no order, starts otherwise. */
const START = Buffer.from('{"branch":');
const OPENING = ',"fixes":{';
/** Shorter lines are parsed more quickly whole. */
const LEAST_BYTES = 2048;
const [COMMA, BRACE] = [0x2c, 0x7d];

export interface FixState {
  amended?: string;
  /** The digest of the definition. */
  def?: string;
  evidence?: Evidence;
  markerVerified: boolean;
  sha256?: string;
  unchecked?: boolean;
}

/** One member of `fixes`. Lines that have the same bytes for it share it. */
export interface Member {
  id: string;
  state: FixState;
  /** Its part of a payload, once someone has needed that. */
  hashed?: Buffer;
}

export interface SplitLine {
  /** The line's object, with a text that stands in for its `fixes`. */
  rest: JsonObject;
  /** The same list for as long as the lines have the same ids. */
  ids: string[];
  members: Member[];
  /** The ids whose file hash is another than in the last line that was split. */
  rehashed: string[];
}

export class SnapshotLines {
  /** No line can hold it, so to find it under `fixes` shows that the right part has been cut out. */
  readonly #standIn = randomUUID();
  readonly #room = new Room();
  #bytes = this.#room.for(0);
  #members: Member[] = [];
  /** Where each member starts in `#bytes`, and where the last one ends. Each has the comma or brace after it. */
  #starts: number[] = [];
  #ids: string[] = [];
  #positions = new Map<string, number>();

  /** What `JSON.parse` would find in the line. Undefined for one that is short, or not laid out as we write it. */
  split(line: Buffer): SplitLine | undefined {
    if (line.length < LEAST_BYTES || !START.equals(line.subarray(0, START.length))) return undefined;
    const opening = line.indexOf(OPENING);
    if (opening < 0) return undefined;
    const found = this.#membersFrom(line, opening + OPENING.length);
    if (!found) return undefined;
    const { members, starts, rehashed } = found;
    const [before, after] = [line.toString('utf8', 0, opening), line.toString('utf8', starts.at(-1))];
    const rest = objectIn(`${before},"fixes":"${this.#standIn}"${after}`);
    if (rest?.fixes !== this.#standIn || !this.#takeIds(members)) return undefined;

    this.#bytes = this.#room.for(line.length);
    line.copy(this.#bytes);
    [this.#members, this.#starts] = [members, starts];
    return { rest, ids: this.#ids, members, rehashed };
  }

  #membersFrom(line: Buffer, start: number) {
    const [members, starts, rehashed]: [Member[], number[], string[]] = [[], [start], []];
    let [at, next] = [start, 0];
    do {
      const end = this.#endOfSame(line, at, next);
      if (end > next) {
        const shift = at - (this.#starts[next] ?? 0);
        for (; next < end; next++) {
          members.push(this.#members[next] as Member);
          at = (this.#starts[next + 1] ?? 0) + shift;
          starts.push(at);
        }
        if (line[at - 1] !== COMMA) break;
      }
      const close = line.indexOf(BRACE, at) + 1;
      const [only, other] = Object.entries(objectIn(`{${line.toString('utf8', at, close)}}`) ?? {});
      if (!only?.[1] || other) return undefined;
      const [id, state] = only as [string, FixState];
      const position = this.#positions.get(id);
      if (this.#members[position ?? -1]?.state.sha256 !== state.sha256) rehashed.push(id);
      members.push({ id, state, hashed: undefined });
      at = close + 1;
      starts.push(at);
      next = position === undefined ? next : position + 1;
    } while (line[at - 1] === COMMA);
    return line[at - 1] === BRACE ? { members, starts, rehashed } : undefined;
  }

  /** How far the last line's members from `first` on stand in `line` at `at`. It compares ever longer stretches. */
  #endOfSame(line: Buffer, at: number, first: number): number {
    const shift = at - (this.#starts[first] ?? 0);
    let [end, step, isGrowing] = [first, 1, true];
    while (step >= 1) {
      const [from = 0, to = Infinity] = [this.#starts[end], this.#starts[end + step]];
      const isSame = to + shift <= line.length && line.compare(this.#bytes, from, to, from + shift, to + shift) === 0;
      if (isSame) end += step;
      isGrowing &&= isSame;
      step = isGrowing ? step * 2 : step >> 1;
    }
    return end;
  }

  /** False where an object would not keep these ids as they are: it drops a repeat, and puts numbers first. */
  #takeIds(members: Member[]): boolean {
    const are = (ids: string[]) => ids.length === members.length && members.every(({ id }, at) => id === ids[at]);
    if (are(this.#ids)) return true;
    const ids = Object.keys(Object.fromEntries(members.map(({ id }) => [id, true])));
    if (!are(ids)) return false;
    [this.#ids, this.#positions] = [ids, new Map(ids.map((id, at) => [id, at]))];
    return true;
  }
}

function objectIn(text: string): JsonObject | undefined {
  return ifReadable(() => Object(JSON.parse(text)));
}
