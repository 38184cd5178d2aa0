import { createHash } from 'node:crypto';

/** Numbers from 0 up to 1 that depend on the seed alone, so that a retry draws those of the run that it continues. */
export function seededRandom(...seed: string[]): () => number {
  let draws = 0;
  return () =>
    createHash('sha256')
      .update(JSON.stringify([seed, draws++]))
      .digest()
      .readUIntBE(0, 6) /
    2 ** 48;
}
