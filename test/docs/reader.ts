import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import { expect } from 'vitest';
import { type Files, WEIR, workspace } from '../support/workspace.ts';
import type { Block } from './pages.ts';

/** These wait until they are stopped, or need a server or an argument of the reader's own. */
const CANNOT_RUN = /^weir (studio|serve)\b|--spark-url|^weir (?!check).*--engine spark|…| \[?[A-Z]{3,}\b/;

export function wordsOf(command: string) {
  const words = command.match(/"[^"]*"|'[^']*'|#.*|\S+/g) ?? [];
  return words.filter((word) => !word.startsWith('#')).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

export function commandsIn({ text }: Block) {
  return text.replaceAll('\\\n', '').split(/\n| && /);
}

const steady = (text: string) => text.replace(/\d+\.\d+ s\b/g, '0 s').replace(/ +$/gm, '');

/** Fails unless `printed` is what is `shown`, where a line of `…` stands for any lines. */
export function expectShown(printed: string, shown: string) {
  const pieces = steady(shown)
    .split(/^…\n/m)
    .map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  if (!new RegExp(`^${pieces.join('(?:.*\\n)*')}$`).test(steady(printed))) expect(printed).toBe(shown);
}

/** Someone who follows a page in a folder of their own. */
export function reader(files: Files) {
  const space = workspace(files);
  let cwd = space.folder;
  let clone: ReturnType<typeof workspace> | undefined;
  let isBuilt = true;

  const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });

  function weir() {
    if (clone === undefined) return WEIR;
    if (!isBuilt)
      buildSync({
        entryPoints: [clone.path('src/cli/main.ts')],
        outdir: clone.path('dist'),
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        packages: 'external',
      });
    isBuilt = true;
    return clone.path('dist/main.js');
  }

  /** Gives undefined for a command that cannot run here. */
  function type(command: string) {
    const [program, ...args] = wordsOf(command);
    if (program === 'cd') cwd = resolve(cwd, args[0]);
    if (program === 'cat') return { status: 0, printed: readFileSync(resolve(cwd, args[0]), 'utf8') };
    if (program !== 'weir' || CANNOT_RUN.test(command.replace(/ #.*|".*"/g, ''))) return undefined;
    const { status, stdout, stderr } = node(weir(), ...args);
    return { status, printed: stderr + stdout };
  }

  return {
    ...space,
    runCommands(block: Block) {
      for (const command of commandsIn(block)) {
        const result = type(command);
        if (result) expect(result.status, `${command}\n${result.printed}`).toBe(0);
      }
    },
    replay({ text }: Block) {
      for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        const result = type(command);
        if (result === undefined) continue;
        expectShown(result.printed, shown);
        if (shown === '…\n') expect(result.status, `${command}\n${result.printed}`).toBe(0);
      }
    },
    runProgram({ text }: Block) {
      if (!space.exists('node_modules')) {
        mkdirSync(space.path('node_modules'));
        symlinkSync(resolve('.'), space.path('node_modules/weir-etl'));
      }
      space.write('program.mjs', transformSync(text, { loader: 'ts' }).code);
      expect(node(space.path('program.mjs'))).toMatchObject({ status: 0, stderr: '' });
    },
    /** Changes a copy of Weir's source, from which later commands are built. */
    changeSource({ language, file, text }: Block) {
      if (clone === undefined) {
        clone = workspace({ 'package.json': readFileSync('package.json') });
        cpSync('src', clone.path('src'), { recursive: true });
        symlinkSync(resolve('node_modules'), clone.path('node_modules'));
      }
      isBuilt = false;
      if (language !== 'diff') return clone.write(file, text);
      const [before, after] = [/^\+.*\n|^./gm, /^-.*\n|^./gm].map((marks) => text.replace(marks, ''));
      expect(clone.read(file)).toContain(before);
      clone.write(file, clone.read(file).split(before).join(after));
    },
  };
}
