import { expect, test } from 'vitest';
import { useStudio } from './browser.ts';

const open = useStudio();

const lines = (...documents: object[]) => documents.map((each) => JSON.stringify(each)).join('\n');
const sorted = (csv: string) => {
  const [head, ...rows] = csv.trim().split(/\r?\n/);
  return [head, ...rows.sort()];
};

test('joins two queries', async () => {
  const { page, drop, step, button, field, enter, add, run, read, rows } = await open();
  await drop(page.getByLabel('Start', { exact: true }), {
    'members.jsonl': lines(
      { id: 'm1', given: 'Ada', kind: 'member' },
      { id: 'm2', given: 'Bo', kind: 'member' },
      { id: 'x', given: 'Desk', kind: 'staff' },
    ),
    'bikes.jsonl': lines({
      frame: 'F1',
      leases: [
        { memberId: 'm1', current: true },
        { memberId: 'm2', current: false },
      ],
    }),
  });
  await enter('Query', "SELECT c.id, c.given FROM c WHERE c.kind = 'member'");
  await button('Import projection').click();
  await field('Name of given').waitFor();
  await step('Bikes').click();
  await enter('Query', 'SELECT c.frame, l.memberId FROM c JOIN l IN c.leases WHERE l.current = true');
  await button('Import projection').click();
  await field('Name of memberId').waitFor();
  await add('Join', 'Members');
  await expect.poll(rows).toEqual(['m1,Ada,F1,m1']);
  await field('Left outer').click();
  await add('Sink', 'Join');
  await field('Keep memberId').uncheck();
  await run();
  expect(sorted(read('out/members.csv'))).toEqual(['id,given,frame', 'm1,Ada,F1', 'm2,Bo,']);
  await button('out/members.csv').click();
  await expect.poll(async () => (await rows()).length).toBe(2);
});

test('drops a file near a source, profiles the join, mends it, and picks fields', async () => {
  const { page, drop, step, button, field, lift, add, run, read, rows } = await open();
  await drop(page.getByLabel('Start', { exact: true }), {
    'stock.csv': 'code,plant\nA1,Fern\nB2,Ivy\nC3,Olive\nD4,Sage\n',
  });
  await drop(page.getByLabel('Project', { exact: true }), {
    'orders.csv': 'order_no,code,quantity\n1,A1,5\n2,b2,7\n3,C3,9\n4,Z9,8\n',
  });
  await step('Stock').waitFor();
  await lift('orders.csv');
  const { x, y, height } = await step('Stock').boundingBox();
  await page.mouse.move(x + 30, y + height + 25, { steps: 5 });
  await page.mouse.up();
  await button('2 unmatched on the right').click();
  await expect.poll(async () => (await rows()).sort()).toEqual(['2,b2,7', '4,Z9,8']);
  expect(await page.getByLabel('Join type').innerText()).toMatch(
    /Inner\s+2 rows\s+Left outer\s+4 rows\s+Right outer\s+4 rows\s+Full outer\s+6 rows/,
  );
  await button('Apply fix').first().click();
  await button('1 unmatched on the right').waitFor();
  await add('Select', 'Join');
  await button('None').click();
  await field('Keep order_no').check();
  await field('Keep quantity').check();
  await field('Keep plant').check();
  await button('Move plant').dragTo(button('Move order_no'));
  await add('Sink', 'Select');
  await run();
  expect(sorted(read('out/stock.csv'))).toEqual([
    'plant,order_no,quantity',
    'Fern,1,5',
    'Ivy,2,7',
    'Olive,3,9',
  ]);
});

test('stacks three files, matches a column by hand, and renames another', async () => {
  const { page, drop, button, dragToBubble, enter, choose, add, run, read, rows } = await open();
  await drop(page.getByLabel('Start', { exact: true }), { 'upper.csv': 'gauge,level\nU,1\n' });
  await drop(page.getByLabel('Project', { exact: true }), {
    'middle.csv': 'level,gauge,battery\n2,M,low\n',
    'lower.csv': 'station,level\nL,3\n',
  });
  await dragToBubble('middle.csv', 'Upper', 'union');
  await dragToBubble('lower.csv', 'Union', 'union');
  await page.getByText('By position', { exact: true }).click();
  await expect.poll(rows).toEqual(['U,1,null', '2,M,low', 'L,3,null']);
  await page.getByText('By name', { exact: true }).click();
  await button('Match gauge in Lower').click();
  await choose('Match gauge in Lower', 'station');
  await expect.poll(rows).toEqual(['U,1,null', 'M,2,low', 'L,3,null']);
  await add('Select', 'Union');
  await enter('New name of level', 'level cm');
  await add('Sink', 'Select');
  await run();
  expect(read('out/upper.csv')).toBe('gauge,level cm,battery\nU,1,\nM,2,low\nL,3,\n');
});

test('joins three tables, then one that has no key in common', async () => {
  const { page, drop, step, button, field, dragToBubble, lift, enter, choose, add, run, read, rows } =
    await open();
  await drop(page.getByLabel('Start', { exact: true }), {
    'books.csv': 'book_id,title,shelf\n001,Dune,s1\n002,Emma,s2\n003,Ulysses,s9\n',
  });
  await drop(page.getByLabel('Project', { exact: true }), {
    'shelves.csv': 'shelf,room_no\ns1,10\ns2,20\n',
    'rooms.csv': 'room_no,room\n10,Attic\n20,Hall\n',
    'slots.csv': 'slot\nam\npm\n',
  });
  await dragToBubble('shelves.csv', 'Books', 'join');
  await field('Left key 1').waitFor();
  await dragToBubble('rooms.csv', 'Join', 'join');
  await expect
    .poll(async () => (await rows()).sort())
    .toEqual(['001,Dune,s1,10,Attic', '002,Emma,s2,20,Hall']);
  await add('Generate', 'Join2');
  await button('Remove row_no').click();
  await button('Add').click();
  await page.getByRole('menuitem', { name: 'Constant' }).click();
  await lift('slots.csv');
  const canvas = await page.locator('.canvas').boundingBox();
  await page.mouse.move(canvas.x + canvas.width - 90, canvas.y + 12, { steps: 5 });
  await page.mouse.up();
  await add('Generate', 'Slots');
  await enter('Name of row_no', 'constant');
  await enter('Value of constant', '1');
  await add('Join', 'Generate');
  await choose('Left key 1', 'constant');
  await step('Join3').waitFor();
  await add('Sink', 'Join3');
  await button('None').click();
  for (const column of ['book_id', 'room', 'slot']) await field(`Keep ${column}`).check();
  await run();
  expect(sorted(read('out/books.csv'))).toEqual([
    'book_id,room,slot',
    '001,Attic,am',
    '001,Attic,pm',
    '002,Hall,am',
    '002,Hall,pm',
  ]);
});

test('removes duplicates from a dataset, by aggregate and by dedupe', async () => {
  const { page, drop, step, button, field, enter, choose, add, run, read, rows, create, save } = await open();
  const [wren, tern] = [
    { ring: 1, bird: 'Wren' },
    { ring: 2, bird: 'Tern' },
  ];
  await drop(page.getByLabel('Project', { exact: true }), {
    'birds.json': JSON.stringify([wren, tern, tern]),
  });
  await create('connection', 'store');
  await create('dataset', 'Birds');
  await choose('File name', 'birds.json');
  await expect.poll(rows).toEqual(['1,Wren', '2,Tern', '2,Tern']);
  await save();
  await create('flow', 'distinct');
  await page
    .getByLabel('Project', { exact: true })
    .getByRole('button', { name: 'Birds', exact: true })
    .dragTo(page.locator('.canvas'));
  await add('Aggregate', 'Birds');
  await choose('Group by', 'ring');
  await page.keyboard.press('Escape');
  await button('Add').click();
  await page.getByRole('menuitem', { name: 'First of every other column' }).click();
  await add('Select', 'Aggregate');
  await field('Keep rows').uncheck();
  await add('Sink', 'Select');
  await enter('Path', 'out/grouped.json');
  await add('Remove duplicates', 'Birds');
  await page.getByText('Duplicates', { exact: true }).click();
  await expect.poll(rows).toEqual(['2,Tern']);
  await add('Sink', 'Dedupe');
  await step('Sink2').waitFor();
  await run();
  expect(JSON.parse(read('out/grouped.json')).sort((a, b) => a.ring - b.ring)).toEqual([wren, tern]);
  expect(read('out/distinct.csv')).toBe('ring,bird\n1,Wren\n2,Tern\n');
});
