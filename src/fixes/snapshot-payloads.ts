// Puts together the payloads of lines that have been taken apart. Each is written over the one before, where they differ.
import { byCodeUnits, canonicalJson } from '../../ledger/canonical.js';
import type { JsonObject } from '../../ledger/entry.js';
import { Room } from '../../ledger/room.js';
import type { Member, SplitLine } from './snapshot-lines.js';

export class SnapshotPayloads {
  #ids: string[] = [];
  /** The members' positions, in the order of their ids. */
  #order: number[] = [];
  readonly #room = new Room();
  /** The parts that the last payload has left in the room, and where. */
  readonly #placed: { part: Buffer; at: number }[] = [];

  /** `body` is the line's `rest` without its signature. Throws where any part has its keys out of order. */
  of(body: JsonObject, { ids, members }: SplitLine): Buffer {
    if (ids !== this.#ids) {
      this.#ids = ids;
      this.#order = [...ids.keys()].sort((a, b) => byCodeUnits(ids[a] ?? '', ids[b] ?? ''));
    }
    const [before, after] = inOrder(body).split(`"${body.fixes}"`);
    const [head, tail] = [Buffer.from(`${before}[`), Buffer.from(`]${after}`)];
    const parts = this.#order.map((position) => hashedOf(members[position] as Member));
    const payload = this.#room.for(parts.reduce((sum, { length }) => sum + length, head.length + tail.length - 1));
    let at = head.copy(payload);
    parts.forEach((part, index) => {
      const placed = this.#placed[index];
      if (placed?.part !== part || placed.at !== at) {
        payload.set(part, at);
        this.#placed[index] = { part, at };
      }
      at += part.length;
    });
    // Each part ends in a comma, and the tail is written over the last.
    tail.copy(payload, at - 1);
    this.#placed.length = parts.length - 1;
    return payload;
  }
}

function hashedOf(member: Member): Buffer {
  // As deep as it stands in a payload, for the limit on nesting.
  member.hashed ??= Buffer.from(`${inOrder([[[member.id, member.state]]]).slice(2, -2)},`);
  return member.hashed;
}

/** Whether a key named `toJSON` is refused depends on the order of all keys, so no part may be sorted by itself. */
function inOrder(value: unknown): string {
  const text = canonicalJson(value);
  if (text !== JSON.stringify(value)) throw new Error('keys are out of order');
  return text;
}
