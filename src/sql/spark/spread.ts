import type { Spread } from '../../plan/relation.ts';
import { columnName } from '../print-expr.ts';

/** So many tries for each partition are as good as sure to find a number that hashes to it. */
const TRIES = 32;

/** SQL cannot name a row's partition, so each partition is given a key that Spark hashes to it. */
function byNumber(input: string, number: string, count: number): string {
  const keys = `SELECT pmod(hash(id), ${count}) AS part, min(id) AS key FROM range(${count * TRIES}) GROUP BY 1`;
  const key = `(SELECT map_from_entries(collect_list(struct(part, key))) FROM (${keys}))[${number}]`;
  return `SELECT /*+ REPARTITION(${count}, part_key) */ *, ${key} AS part_key FROM ${input}`;
}

/** A query of the input's rows, in their new partitions. */
export function printSpread({ by, count, keys }: Spread, input: string): string {
  const names = keys.map(columnName);
  if (by === 'number') return byNumber(input, names[0] as string, count as number);
  const args = [...(count === undefined ? [] : [count]), ...names].join(', ');
  return `SELECT /*+ REPARTITION${by === 'range' ? '_BY_RANGE' : ''}${args && `(${args})`} */ * FROM ${input}`;
}
