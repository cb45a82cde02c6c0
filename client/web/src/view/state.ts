import type { Emitter } from '../emitter.js';
import type { Body } from '../wire/packets.js';
import { Parts } from './parts.js';

type Update = Body<'StateUpdate'>;

/** What each key that an update touched held before it. */
type Before = Map<string, Uint8Array | undefined>;

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

/** The keys of one room's shared state that this member may see. */
export class SharedState {
  readonly values = new Map<string, Uint8Array>();
  readonly #parts = new Parts<Update>();

  constructor(private readonly emit: Emitter['emit']) {}

  take(packet: Update): void {
    const parts = this.#parts.add(packet);
    if (parts) this.#announce(this.#apply(parts));
  }

  #apply(parts: Update[]): Before {
    const before: Before = new Map();
    const put = (key: string, value?: Uint8Array): void => {
      if (!before.has(key)) before.set(key, this.values.get(key));
      if (value) this.values.set(key, value);
      else this.values.delete(key);
    };
    for (const { part, changed, gone } of parts) {
      if (part.reset) for (const key of this.values.keys()) put(key);
      for (const { key, value } of changed) put(key, value);
      for (const key of gone) put(key);
    }
    return before;
  }

  #announce(before: Before): void {
    for (const [key, old] of before) {
      const value = this.values.get(key);
      if (value && !(old && sameBytes(old, value))) this.emit('sharedStateSet', { key, value });
      if (old && !value) this.emit('sharedStateErased', key);
    }
    this.emit('sharedStateChanged', this.values);
  }
}
