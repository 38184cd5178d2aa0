import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { webServer } from '../web/web-server.ts';
import { useStudio } from './browser.ts';

const open = useStudio();

async function inFile(path: string, sql: string) {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  const rows = (await connection.runAndReadAll(sql)).getRowsJson();
  connection.closeSync();
  instance.closeSync();
  return rows;
}

test('adds a database, drags a table out of it, and upserts into another', async () => {
  const { page, path, read, button, field, enter, choose, lift, hover, add, run, rows } = await open({
    'dataflow/load.dfs': '',
  });
  await button('load').click();
  await button('New connection').click();
  await field('Name').fill('shop');
  await field('Kind').selectOption('PostgreSQL');
  await button('Test').click();
  await page.getByText('needs the environment variable WEIR_PASSWORD').waitFor();
  await field('Kind').selectOption('DuckDB file');
  await inFile(
    path('local.duckdb'),
    `CREATE TABLE orders AS FROM (VALUES (1, 'tea'), (2, 'jam')) t(id, item);
     CREATE SCHEMA mart; CREATE TABLE mart.latest AS SELECT 2 AS id, 'old' AS item`,
  );
  await button('Test').click();
  await page.getByText('The connection works.').waitFor();
  await button('Create').click();
  await button('shop').click();
  expect(JSON.parse(read('weir.json'))).toEqual({ connections: { shop: { url: 'duckdb:local.duckdb' } } });
  await lift('orders');
  await hover(page.locator('.react-flow'));
  await page.mouse.up();
  await expect.poll(rows).toEqual(['1,tea', '2,jam']);
  await enter('Query', 'SELECT * FROM orders WHERE id = 2');
  await expect.poll(rows).toEqual(['2,jam']);
  await add('Sink', 'Orders');
  await page.getByLabel('Kind of place').getByText('Connection').click();
  await page.getByRole('combobox', { name: 'Connection' }).selectOption('shop');
  await choose('Table', 'mart.latest');
  await enter('Keys', 'id');
  await field('Upsertable').selectOption('Yes');
  await run();
  // The preview that follows a run locks the file for a moment.
  await expect.poll(() => inFile(path('local.duckdb'), 'FROM mart.latest')).toEqual([[2, 'jam']]);
});

test('opens folders, and makes a source of a file', async () => {
  const { page, button, lift, hover, rows } = await open({
    'weir.json': JSON.stringify({ connections: { lake: { folder: 'lake' } } }),
    'lake/raw/2024/towns.csv': 'id,town\n1,Ely\n',
    'dataflow/load.dfs': '',
  });
  for (const name of ['load', 'lake lake', 'raw', '2024']) await button(name).click();
  await button('towns.csv').waitFor();
  await lift(/^towns.csv$/);
  await hover(page.locator('.react-flow'));
  await page.mouse.up();
  await expect.poll(rows).toEqual(['1,Ely']);
});

test('adds a REST service, and reads one of its resources', async () => {
  const { url, requests } = await webServer((request) => ({ body: [{ asked: request.url }] }));
  const { page, button, field, enter, lift, hover, rows } = await open({ 'dataflow/load.dfs': '' });
  await button('load').click();
  await button('New connection').click();
  await field('Name').fill('crm');
  await field('Kind').selectOption('REST service, web server');
  await field('URL').fill(url);
  await field('Header').fill('X-Team');
  await field('Value').fill('sales');
  await button('Create').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(requests).toEqual([]);
  await lift('crm');
  await hover(page.locator('.react-flow'));
  await page.mouse.up();
  await enter('Entity', 'customers');
  await expect.poll(rows).toEqual([expect.stringContaining('/customers')]);
  expect(requests.at(-1).headers['x-team']).toBe('sales');
});
