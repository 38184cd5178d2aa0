import { beforeEach } from 'vitest';

/** The shared tests that Spark does not pass, by their whole names. docs/spark.md gives each gap. */
const GAPS = new Set([
  // A remainder whose quotient has more than 38 digits fails.
  ...['(18,2)', '(18,0)', '(20,10)', '(38,0)', '(38,18)'].map(
    (size) => `decimal${size} is exact beside every other size in %`,
  ),
  // Too deep for Spark's parser.
  ...['1', '1L', '0.5'].map((term) => `a sum of 300 terms such as ${term}`),
  // Java 17 does not always write the shortest digits.
  'toString(-toFloat($x))',
  // Java's own patterns split a pair of surrogates, and fail where they are faulty.
  'an empty match does not split a character',
  'a pattern from the row gives null where it is faulty, or lacks the group',
]);

beforeEach(({ task, skip }) => {
  if (GAPS.has(task.name)) skip();
});
