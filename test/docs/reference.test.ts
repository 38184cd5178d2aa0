import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { referencePages } from '../../scripts/reference.ts';
import { STEPS } from '../../src/steps/step-table.ts';
import { useFlows } from '../support/flows.ts';

const { errors } = useFlows();

const ORDERS =
  'order_id as integer, customer_id as integer, status as string, quantity as integer, price as decimal(10,2), ordered as date, tags as string[], payload as string';
const STREAMS = `source(output(${ORDERS})) ~> Orders\nsource(output(${ORDERS})) ~> Returns\nsource(output(customer_id as integer, name as string)) ~> Customers\n`;

test.each(Object.entries(referencePages()))('%s is up to date: npm run docs', (path, text) => {
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test.each(STEPS)('the example of $kind checks clean', async ({ inputs, example }) => {
  expect(await errors(inputs[1] === 0 ? example : STREAMS + example)).toEqual([]);
});
