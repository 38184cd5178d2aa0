import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const COMMAND = manifest.bin.weir;

/** The Studio's page, with all of its libraries in it. */
async function bundleStudio(): Promise<void> {
  await build({
    entryPoints: ['studio/main.tsx', 'studio/index.html', 'studio/icon.svg'],
    outdir: 'dist/studio',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
  });
}

const BUNDLED = [
  // Every run loads these, which takes longer from their own files.
  ...['@duckdb/node-api', '@exodus/bytes', 'commander', 'fastest-levenshtein'],
  // `require` would mistake their default exports.
  ...['p-limit', 'string-width'],
  // `require` would give each of its entry points its own class of error.
  'csv-parse',
];

const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node26',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
};

/** One script, which `launch.ts` calls, and whose compiled code it keeps. */
async function bundleCommand(): Promise<void> {
  const { outputFiles } = await build({
    ...FOR_NODE,
    entryPoints: ['src/cli/main.ts'],
    format: 'cjs',
    define: { 'import.meta.url': '__filename' },
    banner: { js: "(function (require, importPackage, __filename) {'use strict';" },
    footer: { js: '})' },
    write: false,
  });
  await build({
    ...FOR_NODE,
    entryPoints: ['src/cli/launch.ts'],
    outfile: COMMAND,
    banner: { js: '#!/usr/bin/env node' },
  });
  // A script has no import() of its own.
  writeFileSync(
    'dist/command.cjs',
    outputFiles[0]?.text.replaceAll(/\bimport\((?=")/g, 'importPackage(') ?? '',
  );
  chmodSync(COMMAND, 0o755);
}

/** Bundles the command and the library, which start faster as a few files than as hundreds. */
export async function bundle(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  await build({
    ...FOR_NODE,
    entryPoints: { index: 'src/index.ts', worker: 'src/pipelines/triggers/worker.ts' },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    // The bundled packages ask for others with `require`.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
  await bundleCommand();
  await bundleStudio();
}
