/** Thrift's compact encoding, as far as a Parquet footer needs it. What is not a struct, list or integer stays bytes. */
export type Struct = Map<number, { readonly type: number; value: Thrift }>;
export interface List {
  readonly type: number;
  readonly items: readonly Thrift[];
}
type Thrift = Struct | List | bigint | Uint8Array;

const [TRUE, FALSE, BYTE, I16, I64, DOUBLE, BINARY, LIST, STRUCT] = [1, 2, 3, 4, 6, 7, 8, 9, 12];
/** A list of so many items or more states its length apart. */
const LONG_LIST = 15;

export function decode(bytes: Uint8Array): Struct {
  let at = 0;
  const take = (count: number): Uint8Array => {
    at += count;
    if (at > bytes.length) throw new Error('a Parquet footer is cut off');
    return bytes.subarray(at - count, at);
  };
  const byte = (): number => take(1)[0] as number;
  const unsigned = (): bigint => {
    const low = byte();
    return low < 128 ? BigInt(low) : BigInt(low - 128) + (unsigned() << 7n);
  };
  const signed = (): bigint => {
    const zigzag = unsigned();
    return (zigzag >> 1n) ^ -(zigzag & 1n);
  };
  function struct(): Struct {
    const fields: Struct = new Map();
    for (let [id, head] = [0, byte()]; head !== 0; head = byte()) {
      const type = head & 15;
      id = head >> 4 === 0 ? Number(signed()) : id + (head >> 4);
      fields.set(id, { type, value: type === TRUE || type === FALSE ? take(0) : value(type) });
    }
    return fields;
  }
  function value(type: number): Thrift {
    if (type === STRUCT) return struct();
    if (type >= I16 && type <= I64) return signed();
    if (type === BINARY) return take(Number(unsigned()));
    if (type <= BYTE || type === DOUBLE) return take(type === DOUBLE ? 8 : 1);
    if (type !== LIST) throw new Error(`a Parquet footer has a value of type ${type}`);
    const head = byte();
    const length = head >> 4 === LONG_LIST ? Number(unsigned()) : head >> 4;
    return { type: head & 15, items: Array.from({ length }, () => value(head & 15)) };
  }
  return struct();
}

export function encode(root: Struct): Uint8Array {
  const bytes: number[] = [];
  const unsigned = (number: bigint): void => {
    bytes.push(Number(number & 127n) + (number < 128n ? 0 : 128));
    if (number >= 128n) unsigned(number >> 7n);
  };
  function write(type: number, value: Thrift): void {
    if (typeof value === 'bigint') unsigned((value << 1n) ^ (value >> 63n));
    else if (value instanceof Uint8Array) {
      if (type === BINARY) unsigned(BigInt(value.length));
      for (const byte of value) bytes.push(byte);
    } else if (value instanceof Map) {
      let last = 0;
      for (const [id, field] of value) {
        const step = id > last && id - last < 16 ? id - last : 0;
        bytes.push((step << 4) + field.type);
        if (step === 0) write(I16, BigInt(id));
        write(field.type, field.value);
        last = id;
      }
      bytes.push(0);
    } else {
      bytes.push((Math.min(value.items.length, LONG_LIST) << 4) + value.type);
      if (value.items.length >= LONG_LIST) unsigned(BigInt(value.items.length));
      for (const item of value.items) write(value.type, item);
    }
  }
  write(STRUCT, root);
  return Uint8Array.from(bytes);
}
