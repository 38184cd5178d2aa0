import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useStudio } from './browser.ts';

const open = useStudio();

const FLOW = "source(path: 'in.csv') ~> In\n";

test('renames and deletes files, and changes and removes a connection', async () => {
  const { page, step, button, field, enter, read, list, rows } = await open({
    'weir.json': '{ "connections": { "Lake": { "folder": "old" } } }',
    'in.csv': 'n\n1\n',
    'dataflow/f.dfs': FLOW,
  });
  const leaf = (name: string) =>
    page.getByLabel('Project', { exact: true }).getByRole('button', { name: new RegExp(`^${name}`) });
  const pick = async (name: string, action: string) => {
    await leaf(name).click({ button: 'right' });
    await page.getByRole('menuitem', { name: action }).click();
  };
  const confirm = async (verb: string) => {
    await button(verb).click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  };
  await leaf('f').click();
  await enter('Step name', 'Mine');
  await pick('in.csv', 'Rename');
  await page.getByText('Save dataflow/f.dfs first.').waitFor();
  await page.keyboard.press('Escape');
  await button('Save').click();
  await pick('in.csv', 'Rename');
  await field('Name').fill('raw.csv');
  await confirm('Rename');
  await expect.poll(() => field('Path').inputValue()).toBe('raw.csv');
  await pick('f', 'Rename');
  await field('Name').fill('g');
  await confirm('Rename');
  await button('Close g').waitFor();
  await expect.poll(rows).toEqual(['1']);
  expect(read('dataflow/g.dfs')).toBe("source(path: 'raw.csv') ~> Mine\n");
  await pick('g', 'Delete');
  await confirm('Delete');
  await step('Mine').waitFor({ state: 'detached' });
  expect(list('dataflow')).toEqual([]);
  await pick('Lake', 'Change');
  expect(await field('Folder').inputValue()).toBe('old');
  await field('Folder').fill('new');
  await confirm('Replace');
  expect(JSON.parse(read('weir.json')).connections).toEqual({ Lake: { folder: 'new' } });
  await pick('Lake', 'Remove');
  await confirm('Remove');
  expect(JSON.parse(read('weir.json')).connections).toEqual({});
});

test('a second tab needs no token, and a file that is deleted on disk can be saved back', async () => {
  const { page, step, button, path, read, save } = await open({ 'in.csv': 'n\n1\n', 'dataflow/f.dfs': FLOW });
  await button('f').click();
  await step('In').waitFor();
  const [other] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void window.open('/', '_blank', 'noopener')),
  ]);
  await other.getByRole('button', { name: 'in.csv' }).waitFor();
  await other.close();
  rmSync(path('dataflow/f.dfs'));
  await page.getByText('moved or deleted on disk').waitFor();
  await save();
  expect(read('dataflow/f.dfs')).toBe(FLOW);
});

test("ADF's JSON: binds a service, keeps a dataset in ADF's form, and warns of a file in place of a table", async () => {
  const dataset = (type: string, typeProperties: object) =>
    JSON.stringify({ properties: { type, linkedServiceName: { referenceName: 'Lake' }, typeProperties } });
  const scriptLines = [
    'source() ~> In',
    "source(isolationLevel: 'READ_UNCOMMITTED', format: 'table') ~> Table",
  ];
  const sources = [
    { name: 'In', dataset: { referenceName: 'A' } },
    { name: 'Table', dataset: { referenceName: 'T' } },
  ];
  const { page, step, button, field, enter, rows, read, save } = await open({
    'data/a.csv': 'a\n1\n',
    'data/b.csv': 'b\n2\n',
    'dataset/A.json': dataset('DelimitedText', { location: { fileName: 'a.csv' } }),
    'dataset/B.json': dataset('DelimitedText', { location: { fileName: 'b.csv' } }),
    'dataset/T.json': dataset('AzureSqlTable', { table: 't' }),
    'dataflow/f.json': JSON.stringify({
      properties: { type: 'MappingDataFlow', typeProperties: { sources, scriptLines } },
    }),
  });
  const warning = page.getByText('ADF cannot open this flow');
  await button('f').click();
  await button('Bind it').click();
  await button('Create').click();
  await expect.poll(rows).toEqual(['a', '1']);
  await field('Dataset').and(page.locator('select')).selectOption('B');
  await expect.poll(rows).toEqual(['b', '2']);
  await save();
  const saved = JSON.parse(read('dataflow/f.json')).properties.typeProperties;
  expect([saved.scriptLines, saved.sources[0].dataset.referenceName]).toEqual([scriptLines, 'B']);
  expect(await warning.count()).toBe(0);
  await step('Table').click();
  await page.getByLabel('Kind of place').getByText('File').click();
  await enter('Path', 'data/a.csv');
  await expect.poll(rows).toEqual(['1']);
  expect(await warning.innerText()).toContain('path: in Table');
});

test("a dataset's form keeps a backslash, and offers a table no file", async () => {
  const dataset = (type: string) =>
    JSON.stringify({ properties: { type, linkedServiceName: { referenceName: 'lake' } } });
  const { page, button, field, choose, read, save } = await open({
    'weir.json': '{ "connections": { "Lake": { "folder": "data" } } }',
    'data/a.csv': 'a\n',
    'dataset/Text.json': dataset('DelimitedText'),
    'dataset/Table.json': dataset('AzureSqlTable'),
  });
  await button('Table').click();
  await page.getByText('edited in its JSON').waitFor();
  expect(await field('File name').count()).toBe(0);
  await button('Close Table').click();
  await button('Text').click();
  await choose('File name', 'a.csv');
  await field('Null value').fill('\\n');
  await save();
  expect(JSON.parse(read('dataset/Text.json')).properties.typeProperties.nullValue).toBe('\\n');
});

test('deleting an activity leaves the text of the others', async () => {
  const wait = (name: string, after = '') =>
    `{"name": "${name}", "type": "Wait", "dependsOn": [${after}], "typeProperties": {"waitTimeInSeconds": 1.0}}`;
  const pipeline = (...activities: string[]) =>
    `{\n  "properties": {"activities": [${activities.join(', ')}]}\n}`;
  const { page, button, read } = await open({
    'pipeline/p.json': pipeline(
      wait('Second', '{"activity": "First", "dependencyConditions": ["Succeeded"]}'),
      wait('First'),
    ),
  });
  await button('p').click();
  await page.locator('.react-flow__node', { hasText: 'First' }).click();
  await button('Delete the activity').click();
  await button('Save').click();
  await expect.poll(() => read('pipeline/p.json')).toBe(pipeline(wait('Second')));
});

test('rows from outside the tree are read again when asked', async () => {
  const { button, write, rows } = await open({
    'node_modules/in.csv': 'n\n1\n',
    'dataflow/f.dfs': FLOW.replace('in.csv', 'node_modules/in.csv'),
  });
  await button('f').click();
  await expect.poll(rows).toEqual(['1']);
  write('node_modules/in.csv', 'n\n22\n');
  await button('Read the sources again').click();
  await expect.poll(rows).toEqual(['22']);
});
