import type { Fields, Settings } from '../fields.ts';
import { ENGINE_FIELD } from './engine-field.ts';

export const COPY_FIELDS = {
  input: { kind: 'dataset', at: ['inputs', 0], required: true, summary: 'The dataset to read.' },
  output: { kind: 'dataset', at: ['outputs', 0], required: true, summary: 'The dataset to write.' },
  source: {
    kind: 'object',
    fallback: {},
    summary: 'A query, `storeSettings` that choose files, `additionalColumns`.',
  },
  sink: {
    kind: 'object',
    fallback: {},
    summary: '`storeSettings.copyBehavior`, `formatSettings`, `preCopyScript`.',
  },
  translator: {
    kind: 'object',
    fallback: {},
    summary: '`mappings` from column to column. By default, all are copied.',
  },
  enableSkipIncompatibleRow: {
    kind: 'flag',
    fallback: false,
    summary: 'Leaves out the rows that do not fit, and counts them as `rowsSkipped`.',
  },
  logSettings: {
    kind: 'object',
    fallback: {},
    summary: '`logLocationSettings`, with the `linkedServiceName` and the `path` for those rows.',
  },
  redirectIncompatibleRowSettings: {
    kind: 'object',
    summary: 'Of older pipelines: that `linkedServiceName` and `path`.',
  },
  logStorageSettings: { kind: 'object', summary: 'Another older name for them.' },
  engine: ENGINE_FIELD,
} as const satisfies Fields;

export type Copy = Settings<typeof COPY_FIELDS>;
