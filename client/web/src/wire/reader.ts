import { Cursor, WireError, concat, u16, type Bytes } from './fields.js';
import { HEADER_SIZE } from './packets.js';

/** Cuts a byte stream into frames, wherever its messages were cut. */
export class PacketReader {
  #head: Bytes = new Uint8Array();
  #later: Bytes[] = [];
  #size = 0;

  feed(bytes: Bytes): void {
    this.#later.push(bytes);
    this.#size += bytes.length;
  }

  /** Nothing until a whole frame is there. Throws a WireError, BadFrame, for an impossible size. */
  next(): Bytes | undefined {
    if (!this.#gather(HEADER_SIZE)) return undefined;
    const size = u16.read(new Cursor(this.#head));
    if (size < HEADER_SIZE) throw new WireError('BadFrame');
    if (!this.#gather(size)) return undefined;
    const frame = this.#head.subarray(0, size);
    this.#head = this.#head.subarray(size);
    this.#size -= size;
    return frame;
  }

  /** Pieces are joined only once they are enough, so a packet that trickles in is not copied over and over. */
  #gather(size: number): boolean {
    if (this.#size < size) return false;
    if (this.#head.length < size) this.#head = concat([this.#head, ...this.#later.splice(0)]);
    return true;
  }
}
