// The notation of docs/protocol.md as values, so that one list of fields serves both directions.

import type { Payload, SessionId } from '../values.js';

/** Uint8Array<ArrayBuffer>, in words that TypeScript 4.8 knows too: see tsconfig.script.json. */
export type Bytes = ReturnType<Uint8Array['slice']>;

/** Bytes that are not a packet, or a value that cannot be put in one. */
export class WireError extends Error {
  constructor(readonly problem: 'BadFrame' | 'Malformed' | 'Invalid' | 'TooLarge') {
    super(problem);
  }
}

/** The unread part of a packet's body. */
export class Cursor {
  #offset = 0;

  constructor(private readonly bytes: Bytes) {}

  get left(): number {
    return this.bytes.length - this.#offset;
  }

  take(size: number): Bytes {
    if (size > this.left) throw new WireError('Malformed');
    return this.bytes.subarray(this.#offset, (this.#offset += size));
  }
}

export interface Field<Value> {
  write(value: Value): Bytes;
  read(input: Cursor): Value;
}

export type ValueOf<F> = F extends Field<infer Value> ? Value : never;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function concat(parts: readonly Bytes[]): Bytes {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export function bytesOf(payload: Payload): Bytes {
  if (typeof payload === 'string') return encoder.encode(payload);
  if (payload instanceof ArrayBuffer) return new Uint8Array(payload);
  if (!ArrayBuffer.isView(payload)) throw new TypeError('A payload is a string, an ArrayBuffer or a view');
  return new Uint8Array(payload.buffer as ArrayBuffer, payload.byteOffset, payload.byteLength);
}

function textOf(bytes: Bytes): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new WireError('Malformed');
  }
}

export function convert<Raw, Value>(
  field: Field<Raw>,
  fromRaw: (raw: Raw) => Value,
  toRaw: (value: Value) => Raw,
): Field<Value> {
  return { write: (value) => field.write(toRaw(value)), read: (input) => fromRaw(field.read(input)) };
}

/** A number that does not fit is refused: wrapped round, it would name another room or channel. */
function unsigned(size: number): Field<number> {
  return {
    write(value) {
      if (!Number.isInteger(value) || value < 0 || value >= 256 ** size) throw new WireError('Invalid');
      return new Uint8Array(size).map((_, index) => value >>> (8 * (size - 1 - index)));
    },
    read: (input) => input.take(size).reduce((value, byte) => value * 256 + byte, 0),
  };
}

export const u8 = unsigned(1);
export const u16 = unsigned(2);
export const u32 = unsigned(4);

export const u64: Field<bigint> = {
  write: (value) => concat([u32.write(Number(value >> 32n)), u32.write(Number(value & 0xffffffffn))]),
  read: (input) => (BigInt(u32.read(input)) << 32n) | BigInt(u32.read(input)),
};

export const bool = convert(u8, Boolean, Number);

/** A number of packets, which no honest peer takes past 2^53. */
export const count = convert(u64, Number, BigInt);

/** Milliseconds since 1970. */
export const time = convert(u64, Number, BigInt);

export const sessionId = convert<bigint, SessionId>(u64, String, (id) => {
  if (!/^[1-9][0-9]*$/.test(id)) throw new WireError('Invalid');
  return BigInt(id);
});

/** Null is the wire's 0, which stands for the room or for everyone in it. */
export const sessionIdOrNull: Field<SessionId | null> = {
  write: (id) => (id === null ? u64.write(0n) : sessionId.write(id)),
  read(input) {
    const id = sessionId.read(input);
    return id === '0' ? null : id;
  },
};

export function sizeField(size: number): Bytes {
  if (size > 0xffff) throw new WireError('TooLarge');
  return u16.write(size);
}

// What is read is a copy, so that keeping it does not keep the whole message that it came in.
export const rest: Field<Bytes> = {
  write: (bytes) => bytes,
  read: (input) => input.take(input.left).slice(),
};

export const blob: Field<Bytes> = {
  write: (bytes) => concat([sizeField(bytes.length), bytes]),
  read: (input) => input.take(u16.read(input)).slice(),
};

export const str = convert(blob, textOf, (text) => encoder.encode(text));

export function list<Item>(item: Field<Item>): Field<Item[]> {
  return {
    write: (items) => concat([sizeField(items.length), ...items.map((value) => item.write(value))]),
    read: (input) => Array.from({ length: u16.read(input) }, () => item.read(input)),
  };
}

export function restOf<Item>(item: Field<Item>): Field<Item[]> {
  return {
    write: (items) => concat(items.map((value) => item.write(value))),
    read(input) {
      const items = [];
      while (input.left > 0) items.push(item.read(input));
      return items;
    },
  };
}

export function optional<Value>(field: Field<Value>, fallback: Value): Field<Value> {
  return { ...field, read: (input) => (input.left > 0 ? field.read(input) : fallback) };
}

/** A last field that is not always sent. */
export function omissible<Value>(field: Field<Value>): Field<Value | undefined> {
  return {
    write: (value) => (value === undefined ? new Uint8Array() : field.write(value)),
    read: (input) => (input.left > 0 ? field.read(input) : undefined),
  };
}

/** One byte whose bits have these names, from the lowest up. */
export function flags<Name extends string>(...names: Name[]): Field<Record<Name, boolean>> {
  return convert(
    u8,
    (bits) =>
      Object.fromEntries(names.map((name, bit) => [name, (bits & (1 << bit)) !== 0])) as Record<
        Name,
        boolean
      >,
    (set) => names.reduce((bits, name, bit) => (set[name] ? bits | (1 << bit) : bits), 0),
  );
}

export function enumeration<Name extends string>(
  names: readonly Name[],
  first: number,
): Field<Name | 'Unknown'> {
  return convert<number, Name | 'Unknown'>(
    u16,
    (number) => names[number - first] ?? 'Unknown',
    (name) => names.indexOf(name as Name) + first,
  );
}

export function record<Value extends object>(fields: {
  [Key in keyof Value]: Field<Value[Key]>;
}): Field<Value> {
  const keys = Object.keys(fields) as (keyof Value)[];
  return {
    write: (value) => concat(keys.map((key) => fields[key].write(value[key]))),
    read: (input) => Object.fromEntries(keys.map((key) => [key, fields[key].read(input)])) as Value,
  };
}
