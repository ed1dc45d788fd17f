/** Memory that is used again for line after line. To allocate it anew for each costs more than to fill it. */
export class Room {
  #buffer = Buffer.alloc(0);

  /** A buffer that still holds what the last call's did. The next call hands out the same memory. */
  for(length: number): Buffer {
    if (this.#buffer.length < length) this.#buffer = Buffer.concat([this.#buffer], length + (length >> 2));
    return this.#buffer.subarray(0, length);
  }
}
