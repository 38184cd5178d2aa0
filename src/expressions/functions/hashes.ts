import type { IHasher } from 'hash-wasm';
import { host, sql } from '../build.ts';
import type { Call, FunctionDeclaration, FunctionFamily } from '../declare.ts';
import type { Expr, HostFunction } from '../expr.ts';
import { BINARY, LONG, STRING } from '../types.ts';
import { joinedBytes } from './text/bytes.ts';

const LAYOUT =
  'The values are hashed as bytes, end to end: text as UTF-8, numbers little-endian at their own width, a boolean as one byte, ' +
  'and a date as its days since 1970, in 4 bytes. These give the digests that ADF documents. For the rest ADF documents nothing, so ' +
  'its digests may differ: a null adds no bytes, a timestamp is its microseconds since 1970 in 8, a decimal is its digits ' +
  'without the point in 8 (16 above precision 18), and an array, map or struct is its parts in order.';
const AS_MD5 = 'The values become bytes as for `md5`.';
const VALUES = '...values: any';
const SHA2_SIZES = [224, 256, 384, 512];
const MAX_BLAKE_BITS = 512;

type Library = typeof import('hash-wasm');

/** A digest that the engine lacks. */
function hosted(
  name: string,
  create: (library: Library) => Promise<IHasher>,
  bytes: Expr,
  spark?: string,
): Expr {
  const load = async (): Promise<(data: Uint8Array) => Uint8Array> => {
    const hasher = await create(await import('hash-wasm'));
    return (data) => hasher.init().update(data).digest('binary');
  };
  return host({ name, takes: [BINARY], gives: BINARY, load, spark }, bytes);
}

const CRC_32: HostFunction = {
  name: 'crc32',
  takes: [BINARY],
  gives: LONG,
  spark: 'crc32($0)',
  async load() {
    const hasher = await (await import('hash-wasm')).createCRC32();
    return (data: Uint8Array) =>
      BigInt(
        hasher
          .init()
          .update(data)
          .digest('binary')
          .reduce((sum, byte) => sum * 256 + byte),
      );
  },
};

/** The engine does this on all of its threads, and faster than the library. */
function asHex(digest: Expr): Expr {
  return sql(STRING, 'lower(hex($0))', digest);
}

function message(values: readonly Expr[]): Expr {
  return joinedBytes(values, 'little-endian');
}

function sha2(call: Call, values: readonly Expr[]): Expr {
  const bytes = message(values);
  const size = call.constant(0);
  const bits = size === 0 || size === undefined ? 256 : Number(size);
  if (!SHA2_SIZES.includes(bits))
    call.fail(0, `sha2 has no digest of ${size} bits`, `use one of ${SHA2_SIZES.join(', ')}`);
  if (bits === 256) return sql(STRING, 'sha256($0)', bytes);
  return asHex(
    hosted(
      `sha${bits}`,
      (library) => library[`createSHA${bits as 224 | 384 | 512}`](),
      bytes,
      `unhex(sha2($0, ${bits}))`,
    ),
  );
}

function blake2b(call: Call, values: readonly Expr[]): Expr {
  const bytes = message(values);
  const size = call.constant(0);
  const bits = size === undefined ? MAX_BLAKE_BITS : Number(size);
  if (!(bits > 0 && bits <= MAX_BLAKE_BITS && bits % 8 === 0))
    call.fail(0, `${call.name} has no digest of ${size} bits`, 'use a multiple of 8, from 8 to 512');
  return hosted(`blake2b_${bits}`, (library) => library.createBLAKE2b(bits), bytes);
}

function builtIn(name: 'md5' | 'sha1', summary: string): FunctionDeclaration {
  return {
    name,
    summary,
    takes: VALUES,
    gives: STRING,
    lower: (_, ...values) => sql(STRING, `${name}($0)`, message(values)),
  };
}

export const hashes: FunctionFamily = {
  title: 'Hashes',
  functions: [
    builtIn('md5', `The MD5 digest of the values, as lower-case hex. ${LAYOUT}`),
    builtIn('sha1', `The SHA-1 digest of the values, as lower-case hex. ${AS_MD5}`),
    {
      name: 'sha2',
      summary: `The SHA-2 digest of the values, as lower-case hex. \`bits\` is 224, 256 (or 0), 384 or 512. ${AS_MD5}`,
      usesHost: 'for 224, 384 and 512 bits',
      takes: `bits: integer, ${VALUES}`,
      gives: STRING,
      lower: (call, _bits, ...values) => sha2(call, values),
    },
    {
      name: 'crc32',
      summary: `The CRC-32 checksum of all the values, a leading number too. ${AS_MD5}`,
      usesHost: 'always',
      takes: VALUES,
      gives: LONG,
      lower: (_, ...values) => host(CRC_32, message(values)),
    },
    {
      name: 'blake2b',
      summary: `The BLAKE2b digest of the values, as lower-case hex. \`bits\` is a multiple of 8, up to 512. ${AS_MD5}`,
      usesHost: 'always',
      takes: `bits: integer, ${VALUES}`,
      gives: STRING,
      lower: (call, _bits, ...values) => asHex(blake2b(call, values)),
    },
    {
      name: 'blake2bBinary',
      summary: 'The digest of `blake2b`, as bytes.',
      usesHost: 'always',
      takes: `bits: integer, ${VALUES}`,
      gives: BINARY,
      lower: (call, _bits, ...values) => blake2b(call, values),
    },
  ],
};
