type Family = 'data' | 'combine' | 'columns' | 'rows' | 'group' | 'other';

interface StepKind {
  readonly title: string;
  readonly family: Family;
  /** Other words that people look for it by. */
  readonly also?: string;
  /** A new step's arguments. `first` is its input's first column. */
  readonly starter?: (first: string) => string;
  /** The names for its outputs, where it has more than one. */
  readonly outputs?: readonly string[];
}

/** How the Studio presents each step. All else comes from the step's declaration. */
const KINDS: Readonly<Record<string, StepKind>> = {
  source: { title: 'Source', family: 'data', also: 'read input file', outputs: ['rows', 'rejects'] },
  sink: { title: 'Sink', family: 'data', also: 'write output target save' },
  join: {
    title: 'Join',
    family: 'combine',
    also: 'merge',
    starter: () => "joinType: 'inner'",
    outputs: ['rows', 'leftOnly', 'rightOnly'],
  },
  union: { title: 'Union', family: 'combine', also: 'append stack funnel', starter: () => 'byName: true' },
  lookup: { title: 'Lookup', family: 'combine', outputs: ['rows', 'unmatched'] },
  exists: { title: 'Exists', family: 'combine', also: 'semi anti' },
  select: { title: 'Select', family: 'columns', also: 'rename drop reorder' },
  derive: { title: 'Derive', family: 'columns', also: 'calculate formula transformer' },
  generate: {
    title: 'Generate',
    family: 'columns',
    also: 'column generator',
    starter: () => 'row_no = sequence(1, 1)',
  },
  keyGenerate: {
    title: 'Surrogate key',
    family: 'columns',
    starter: () => 'output(key as long), startAt: 1L',
  },
  cast: {
    title: 'Cast',
    family: 'columns',
    also: 'convert type',
    starter: (first) => `output(${first} as string)`,
  },
  parse: { title: 'Parse', family: 'columns', starter: () => "format: 'json'" },
  stringify: { title: 'Stringify', family: 'columns', starter: () => "format: 'json'" },
  filter: { title: 'Filter', family: 'rows', also: 'where', starter: () => 'true()' },
  dedupe: {
    title: 'Remove duplicates',
    family: 'rows',
    also: 'distinct unique',
    outputs: ['kept', 'dropped'],
  },
  sort: { title: 'Sort', family: 'rows', also: 'order', starter: (first) => `asc(${first})` },
  split: { title: 'Split', family: 'rows', also: 'conditional', starter: () => 'true()' },
  foldDown: { title: 'Flatten', family: 'rows', also: 'unroll explode' },
  alterRow: { title: 'Alter row', family: 'rows', starter: () => 'upsertIf(true())' },
  assert: {
    title: 'Assert',
    family: 'rows',
    also: 'test',
    starter: (first) => `expectTrue(!isNull(${first}))`,
  },
  aggregate: {
    title: 'Aggregate',
    family: 'group',
    also: 'group by sum count',
    starter: () => 'rows = count()',
  },
  window: { title: 'Window', family: 'group', starter: (first) => `asc(${first}), row_no = rowNumber()` },
  rank: { title: 'Rank', family: 'group', starter: (first) => `asc(${first}), output(place as long)` },
  pivot: { title: 'Pivot', family: 'group', starter: (first) => `pivotBy(${first}), rows = count()` },
  unpivot: {
    title: 'Unpivot',
    family: 'group',
    starter: (first) => `output(name as string, value as string), ungroupBy(${first})`,
  },
  call: { title: 'External call', family: 'other' },
  compose: { title: 'Flowlet', family: 'other' },
  input: { title: 'Flowlet input', family: 'other' },
  output: { title: 'Flowlet output', family: 'other' },
};

export const FAMILY_TITLES: Readonly<Record<Family, string>> = {
  data: 'Read and write',
  combine: 'Combine',
  columns: 'Columns',
  rows: 'Rows',
  group: 'Summarise',
  other: 'Reuse and call',
};

export function kindOf(kind: string): StepKind {
  return (
    (Object.hasOwn(KINDS, kind) ? KINDS[kind] : undefined) ?? { title: kind || 'Unreadable', family: 'other' }
  );
}
