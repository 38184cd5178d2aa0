import { join, resolve } from 'node:path';
import { build } from 'esbuild';

/** A program of bench/peers, bundled like Weir so that it starts as quickly. */
export async function bundledPeer(name: string): Promise<string> {
  const outfile = resolve('node_modules/.cache/weir', `${name}-peer.mjs`);
  await build({
    entryPoints: [join('bench', 'peers', `${name}.ts`)],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  return outfile;
}
