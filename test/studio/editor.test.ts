import { expect, test } from 'vitest';
import { STEPS } from '../../src/steps/step-table.ts';
import { useStudio } from './browser.ts';

const open = useStudio();

const FLOW =
  "/* Keep me */\r\nsource(path: 'in.csv') ~> In\r\nIn derive(twice   = toInteger(n) * 2) ~> Doubled // and me\r\nDoubled filter(twice > 2) ~> Big\r\n";

async function openFlow(script = FLOW, csv = 'n\n1\n2\n3\n') {
  const studio = await open({ 'in.csv': csv, 'dataflow/f.dfs': script });
  await studio.button('f').click();
  await studio.page.locator('.step').first().waitFor();
  const saved = async () => {
    await studio.page.keyboard.press('Control+s');
    await studio.button('Saved').waitFor();
    return studio.read('dataflow/f.dfs');
  };
  return { ...studio, saved };
}

test('renames carry downstream, the script view keeps in step, and other text stays', async () => {
  const { page, step, button, field, enter, rows, saved } = await openFlow();
  await button('Script').click();
  await step('Doubled').click();
  await expect.poll(rows).toEqual(['1,2', '2,4', '3,6']);
  await enter('Name of twice', 'two');
  await enter('Step name', 'More');
  expect(await field('Script').innerText()).toContain('More filter(two > 2)');
  await field('Script').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.insertText('Big sort(desc(n)) ~> Sorted');
  await page.keyboard.press('Enter');
  await step('Sorted').click();
  await expect.poll(rows).toEqual(['3,6', '2,4']);
  expect(await saved()).toBe(
    `${FLOW.replace('twice   ', 'two ').replace('twice', 'two').replaceAll('Doubled', 'More')}Big sort(desc(n)) ~> Sorted\r\n`,
  );
});

test('the keyboard moves, adds, copies, deletes and undoes', async () => {
  const { page, step, field, saved } = await openFlow();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator('.canvas').focus();
  await press('ArrowRight', 'ArrowRight', 'Enter');
  await field('Search the steps').pressSequentially('distinct');
  await press('Enter');
  await step('Dedupe').waitFor();
  await press('Control+c', 'Control+v');
  await step('Dedupe2').waitFor();
  expect(await saved()).toBe(`${FLOW}Big dedupe() ~> Dedupe\r\nBig dedupe() ~> Dedupe2\r\n`);
  await press('Delete');
  await step('Dedupe2').waitFor({ state: 'detached' });
  await press('Control+z', 'Control+z', 'Control+z');
  expect(await saved()).toBe(FLOW);
});

test('the mouse connects steps, adds one on a link, and moves a link', async () => {
  const { page, step, button, saved } = await openFlow(
    "source(path: 'in.csv') ~> In\nsink(path: 'o.csv') ~> Out\n",
  );
  await step('In').locator('.source').dragTo(step('Out').locator('.target'), { steps: 4 });
  await button('Add a step between In and Out').click();
  await page.getByRole('dialog').getByRole('option', { name: 'Filter' }).click();
  expect(await saved()).toBe(
    "source(path: 'in.csv') ~> In\nIn filter(true()) ~> Filter\nFilter sink(path: 'o.csv') ~> Out\n",
  );
  await page
    .locator('[data-id="Out@0"] .react-flow__edgeupdater-source')
    .dragTo(step('In').locator('.source'), { steps: 4 });
  expect(await saved()).toContain("In sink(path: 'o.csv')");
});

test('a change on disk is loaded, and one that meets unsaved edits asks', async () => {
  const { step, button, enter, write, read } = await openFlow();
  write('dataflow/f.dfs', FLOW.replace('Big', 'Large'));
  await step('Large').waitFor();
  await enter('Step name', 'Mine');
  write('dataflow/f.dfs', FLOW);
  await button('Save').click();
  await button('Load theirs, and lose mine').waitFor();
  expect(read('dataflow/f.dfs')).toBe(FLOW);
  await button('Save mine over it').click();
  await expect.poll(() => read('dataflow/f.dfs')).toContain('~> Mine');
});

test('an expression is completed, checked and sampled as it is typed', async () => {
  const { page, step, field, rows } = await openFlow();
  await step('Big').click();
  await field('Condition').fill('');
  await page.keyboard.type('twi');
  await page.getByRole('option', { name: /^twice/ }).click();
  await page.keyboard.type(' > nope ');
  await page.locator('.expression-help').getByText('there is no column nope').waitFor();
  await field('Condition').fill('twice > 4');
  await expect.poll(rows).toEqual(['3,6']);
  await expect.poll(() => page.getByLabel('Sample results').innerText()).toMatch(/false.*false.*true/);
});

test('the grid sorts, filters and scrolls on, and shows markup as text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const { page, button, rows, saved } = await openFlow(
    "source(path: 'in.csv') ~> In",
    `<b>n</b>\n${markup}\n${'a\n'.repeat(300)}z\n`,
  );
  await expect.poll(async () => (await rows())[0]).toBe(markup);
  await expect
    .poll(async () => {
      await page.locator('.grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
      return (await rows()).at(-1);
    })
    .toBe('z');
  await page.locator('.grid').evaluate((grid) => grid.scrollTo(0, 0));
  await page.getByTitle('<b>n</b>: string').dblclick();
  await expect.poll(async () => (await rows())[0]).toBe('z');
  await page.locator('.grid td', { hasText: 'z' }).dblclick();
  await expect.poll(rows).toEqual(['z']);
  await button('Make it a step').click();
  expect(await saved()).toContain("In filter({<b>n</b>} == 'z') ~> Filter");
});

test('a run takes parameters, and a cancelled one writes nothing', async () => {
  const numbers = `n\n${Array.from({ length: 3000 }, (_, n) => n).join('\n')}\n`;
  const { page, button, enter, read } = await openFlow(
    `parameters{most as integer (2)}
source(path: 'in.csv') ~> In
In filter(toInteger(n) < $most) ~> A
A, In join(joinType: 'cross') ~> B
B select(mapColumn(x = A@n, y = In@n)) ~> C
C, A join(x + y != n, joinType: 'cross') ~> D
D aggregate(rows = count()) ~> E
E sink(path: 'o.csv') ~> Out`,
    numbers,
  );
  await button('Run').click();
  await enter('Value of most', '1');
  await button('Run with these').click();
  await page.getByLabel('Run report').waitFor();
  await button('Run').click();
  await enter('Value of most', '3000');
  await button('Run with these').click();
  await button('Cancel').click();
  await page.getByText('Stopped. Nothing was written.').waitFor();
  expect(read('o.csv')).toBe('rows\n3000\n');
});

test("every step's example has a form, which leaves its text alone", async () => {
  const { page, button, field, write } = await open();
  for (const { kind, example } of STEPS) write(`dataflow/${kind}.dfs`, example);
  for (const { kind, example } of STEPS) {
    await page
      .getByLabel('Project', { exact: true })
      .getByRole('button', { name: kind, exact: true })
      .click();
    await expect.poll(() => field('Step name').inputValue()).toBe(/~> (\w+)/.exec(example)[1]);
    expect(await page.locator('.form').locator('input, select, .cm-content').count(), kind).toBeGreaterThan(
      1,
    );
    expect(await button('Saved').count(), kind).toBe(1);
  }
});

test('a pivot, a window and a rank work as they are added, and offer nothing that would break them', async () => {
  const { page, button, add, choose, rows } = await openFlow(
    "source(path: 'in.csv') ~> In\n",
    'k,g\na,x\nb,x\na,y\n',
  );
  await add('Pivot', 'In');
  await expect.poll(rows).toEqual(['2,1']);
  expect(await button('Add pivot key').count()).toBe(0);
  await choose('Group by', 'g');
  await expect.poll(async () => (await rows()).map((row) => row.slice(0, 3)).sort()).toEqual(['x,1', 'y,1']);
  await page.keyboard.press('Escape');
  await add('Window', 'In');
  await button('Add sort key').click();
  await expect.poll(async () => (await rows()).sort()).toEqual(['a,x,1', 'a,y,2', 'b,x,3']);
  await add('Rank', 'Window');
  await expect.poll(async () => (await rows()).sort()).toEqual(['a,x,1,1', 'a,y,2,1', 'b,x,3,3']);
  expect(await button('Add column').count()).toBe(0);
});

test('repeated names are numbered, and a renamed parameter keeps its uses and its value', async () => {
  const script = `parameters{least as string ('0')}
source(path: 'in.csv') ~> A
A filter(n > $least && n != '$least' && n != "x{$least}") ~> B
A, B join(A@n == B@n) ~> J
J sink(path: 'o.csv') ~> Out`;
  const { page, step, button, enter, read, saved } = await openFlow(script);
  await step('Out').click();
  await button('Number repeated names').click();
  await button('Parameters (1)').click();
  await enter('Value of least', '2');
  await enter('Name', 'the floor');
  await button('Run with these').click();
  await page.getByLabel('Run report').waitFor();
  expect(read('o.csv')).toBe('n,n2\n3,3\n');
  expect(await saved()).toContain(`n > \${the floor} && n != '$least' && n != "x{\${the floor}}"`);
});
