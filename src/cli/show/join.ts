import type { JoinOutline, JoinProfile } from '../../insight/join/join-profile.ts';
import type { Key } from '../../insight/join/telling-keys.ts';
import { countOf } from '../../steps/source/wording.ts';
import { printable } from '../terminal.ts';
import { bar, figure, heading, headings, tableText } from './table.ts';

const SIDES = ['left', 'right'] as const;

function keyText(key: Key): string {
  return key.map((part) => JSON.stringify(part)).join(', ') || 'any row';
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0
    ? []
    : [[heading(title), ...lines.map((line) => `  ${printable(line)}`)].join('\n')];
}

export function outlineText(outline: JoinOutline): string {
  const { inputs, condition, rows, cardinality, findings } = outline;
  const sides = SIDES.map((side, at) => {
    const { rows: all, matched, unmatched, nullKeys } = outline[side];
    return [
      `${inputs[at]} (${side})`,
      ...[all, matched, unmatched, nullKeys].map((count) => figure(countOf(count))),
      bar(matched, all),
    ];
  });
  return [
    `${heading(`${inputs.join(' with ')}${condition && ` on ${condition}`}`)}\n${tableText([headings('', 'rows', 'matched', 'unmatched', 'null keys', ''), ...sides])}`,
    `Rows by join type: ${Object.entries(rows)
      .map(([type, count]) => `${type} ${countOf(count)}`)
      .join(' · ')}\nCardinality: ${cardinality}`,
    ...findings.map(printable),
  ].join('\n\n');
}

export function joinDetailSections(profile: JoinProfile): string[] {
  const { inputs, unmatched, multipliers, fixes, suggestedKeys, left } = profile;
  const betterKeys = suggestedKeys.filter(
    ({ matched, rows }) => matched > left.matched || (matched === left.matched && rows < profile.rows.inner),
  );
  return [
    ...SIDES.flatMap((side, at) =>
      section(
        `Unmatched keys in ${inputs[at]}`,
        unmatched[side].map(({ key, rows }) => `${keyText(key)}: ${countOf(rows, 'row')}`),
      ),
    ),
    ...section(
      'Keys that multiply rows',
      multipliers.map(
        ({ key, ...count }) =>
          `${keyText(key)}: ${countOf(count.left)} × ${countOf(count.right)} = ${countOf(count.rows, 'row')}`,
      ),
    ),
    ...section(
      'Why keys miss',
      fixes.flatMap(({ summary, recovers, example, condition }) => [
        `${summary}: recovers ${countOf(recovers, 'row')}, such as ${keyText(example.left)} with ${keyText(example.right)}`,
        `  ${condition}`,
      ]),
    ),
    ...section(
      'Keys that may suit better',
      betterKeys.map(
        ({ condition, matched, cardinality }) =>
          `${condition}: matches ${countOf(matched)} of ${countOf(left.rows, 'row')}, ${cardinality}`,
      ),
    ),
  ];
}
