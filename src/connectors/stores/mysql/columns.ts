import mysql, { type FieldPacket } from 'mysql2';
import {
  BINARY,
  BOOLEAN,
  BYTE,
  DATE,
  DOUBLE,
  decimal,
  FLOAT,
  INTEGER,
  LONG,
  MAX_PRECISION,
  SHORT,
  STRING,
  TIMESTAMP,
  type Type,
} from '../../../expressions/types.ts';
import type { SqlColumn } from '../sql/driver.ts';

const { Types } = mysql;
const UNSIGNED = 32;
const BINARY_CHARSET = 63;
const WIDEST = decimal(20, 0);

/** Signed, then unsigned. */
const TYPES: Readonly<Record<number, readonly [Type, Type?]>> = {
  [Types.TINY]: [BYTE, SHORT],
  [Types.SHORT]: [SHORT, INTEGER],
  [Types.INT24]: [INTEGER],
  [Types.LONG]: [INTEGER, LONG],
  [Types.LONGLONG]: [LONG, WIDEST],
  [Types.FLOAT]: [FLOAT],
  [Types.DOUBLE]: [DOUBLE],
};
/** A zero date is read as null, which no test keeps, so the database may test these too. */
const MOMENTS: Readonly<Record<number, Type>> = {
  [Types.DATE]: DATE,
  [Types.DATETIME]: TIMESTAMP,
  [Types.TIMESTAMP]: TIMESTAMP,
};

export function columnOf(field: FieldPacket): SqlColumn {
  const { name, columnType: id = -1, columnLength: length = 0, decimals: scale } = field;
  const isUnsigned = (Number(field.flags) & UNSIGNED) !== 0;
  if (id === Types.TINY && length === 1) return { name, type: BOOLEAN, isGuess: true, isComparable: false };
  const [signed = MOMENTS[id], unsigned = signed] = TYPES[id] ?? [];
  const type = isUnsigned ? unsigned : signed;
  if (type !== undefined) return { name, type, isComparable: true };
  const other = { name, isComparable: false };
  if (id === Types.YEAR) return { ...other, type: SHORT };
  if (id === Types.BIT) return { ...other, type: length === 1 ? BOOLEAN : WIDEST, native: 'bit' };
  if (id === Types.NEWDECIMAL) {
    // The length counts the sign and the point.
    const precision = Math.max(length - Number(!isUnsigned) - Number(scale > 0), scale);
    if (precision <= MAX_PRECISION) return { name, type: decimal(precision, scale), isComparable: true };
    // A sum is typed far wider than its values are.
    return { ...other, type: decimal(MAX_PRECISION, Math.min(scale, 18)), isUnbounded: true, isGuess: true };
  }
  if (id === Types.JSON || id === Types.TIME || id === Types.NULL) return { ...other, type: STRING };
  return field.characterSet === BINARY_CHARSET
    ? { ...other, type: BINARY }
    : { name, type: STRING, isComparable: !field.extendedTypeName };
}

export function holdsBytes({ type, native }: SqlColumn): boolean {
  return native === 'bit' || type.kind === 'binary';
}

/** A value as it comes over the wire, as staged text. */
export function textOf(
  value: Buffer | string | null | undefined,
  { type, native }: SqlColumn,
): string | null {
  if (value === null || value === undefined) return null;
  if (native === 'bit') return BigInt(`0x0${value.toString('hex')}`).toString();
  if (type.kind === 'binary') return `\\x${value.toString('hex')}`;
  const text = value.toString();
  return (type.kind === 'date' || type.kind === 'timestamp') && text.startsWith('0000-00-00') ? null : text;
}
