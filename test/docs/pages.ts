import { readdirSync, readFileSync } from 'node:fs';

const FENCE = /^( *)```(\w*) ?(.*)\n([\s\S]*?)^\1```$/gm;

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export interface Block {
  language: string;
  /** The file that the block is, where its fence names one after the language. */
  file: string;
  text: string;
}

export function readPage(page: string) {
  const text = readFileSync(page, 'utf8');
  const blocks: Block[] = [...text.matchAll(FENCE)].map(([, indent, language, file, body]) => ({
    language,
    file,
    text: body.replace(new RegExp(`^${indent}`, 'gm'), ''),
  }));
  const prose = text.replace(FENCE, '');
  const spans = [...prose.matchAll(/(`+)(.+?)\1(?!`)/g)].map(([, , code]) =>
    code.trim().replaceAll('\\|', '|'),
  );
  return { blocks, prose, spans };
}
