import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { PAGES, readPage } from './pages.ts';
import { commandsIn, wordsOf } from './reader.ts';

const program = new Command('weir').option('--debug').option('--help').option('--version');
for (const module of Object.values(import.meta.glob('../../src/cli/commands/*.ts', { eager: true })))
  for (const [name, add] of Object.entries(module)) if (/^add\w+Command$/.test(name)) add(program);

const flagsOf = (command: Command) => command.options.map(({ long }) => long);
const allFlags = (command: Command) => [...flagsOf(command), ...command.commands.flatMap(allFlags)];

function isKnown(line: string) {
  const [first, name, ...rest] = wordsOf(line.replace(/^(\$|\w+=\S*) /, ''));
  if (first === 'npm' && name === 'run') return rest[0] in manifest.scripts;
  if (/^(src|test|studio|scripts)\/[\w./-]+$/.test(line)) return existsSync(line);
  if (first !== 'weir' || !/^[a-z]/.test(name ?? '')) return true;
  const command = program.commands.find((each) => each.name() === name);
  const flags = rest.flatMap((word) => word.match(/^--[\w-]+/) ?? []);
  return (
    command !== undefined && flags.every((flag) => [...flagsOf(program), ...allFlags(command)].includes(flag))
  );
}

test.each(PAGES)('the commands, flags and source files that %s names exist', (page) => {
  const { blocks, spans } = readPage(page);
  const lines = blocks.filter(({ language }) => ['', 'sh', 'console'].includes(language)).flatMap(commandsIn);
  expect([...spans, ...lines].filter((line) => !isKnown(line))).toEqual([]);
});

function anchorsOf(page: string) {
  return [...readPage(page).prose.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const links = readPage(page)
    .prose.replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g);
  const broken = [...links].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== '' && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
