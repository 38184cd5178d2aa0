import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WEIR } from '../support/workspace.ts';
import { useStudio } from './browser.ts';

const open = useStudio();

const pipeline = (activities: object[]) => JSON.stringify({ properties: { activities } }, null, 2);
const after = (activity: string) => [{ activity, dependencyConditions: ['Succeeded'] }];

async function studio(files = {}) {
  const opened = await open(files);
  const { page } = opened;
  return {
    ...opened,
    visit: (name: string) =>
      page.getByLabel('Project', { exact: true }).getByRole('button', { name, exact: true }).click(),
    shownRun: () => page.getByRole('region', { name: 'Run', exact: true }).innerText(),
  };
}

test('takes a flow that removes duplicates to a published trigger, and sees its run', async () => {
  const [ada, bo] = [
    { id: 1, name: 'Ada' },
    { id: 2, name: 'Bo' },
  ];
  const { page, folder, drop, button, field, enter, choose, add, read, create, save, visit, shownRun } =
    await studio();
  await drop(page.getByLabel('Start', { exact: true }), { 'staff.json': JSON.stringify([ada, bo, bo]) });
  await add('Aggregate', 'Staff');
  await choose('Group by', 'id');
  await page.keyboard.press('Escape');
  await button('Add').click();
  await page.getByRole('menuitem', { name: 'First of every other column' }).click();
  await add('Select', 'Aggregate');
  await field('Keep rows').uncheck();
  await add('Sink', 'Select');
  await enter('Path', 'out/distinct.json');
  await save();

  await button('Save as test').click();
  await button('Save test').click();
  await expect.poll(() => page.getByRole('dialog').innerText()).toContain('It passes.');
  await page.keyboard.press('Escape');
  const saved = JSON.parse(read('tests/staff-Sink.test.json'));
  expect([saved.sources.Staff.length, saved.expect.Sink.length]).toEqual([3, 2]);

  await create('pipeline', 'Nightly');
  await button('Activity').click();
  await page.getByRole('menuitem', { name: 'Data flow' }).click();
  await field('Flow').selectOption('staff');
  await button('Debug').click();
  await expect.poll(shownRun).toMatch(/Nightly\s+Succeeded\s+By hand · working files.*2 rows written/s);
  expect(JSON.parse(read('out/distinct.json')).sort((a, b) => a.id - b.id)).toEqual([ada, bo]);

  await visit('Publish');
  await page.getByText('"referenceName": "staff"').waitFor();
  await button('Publish version 1').click();
  await page.getByText('Version 1 is published. No trigger is started.').waitFor();

  await visit('Nightly');
  await button('Add trigger').click();
  await enter('Start time', '2999-01-01T06:00:00');
  await enter('Time zone', 'Asia/Tokyo');
  await page.getByRole('cell', { name: '2998-12-31T21:00:00Z' }).waitFor();
  await page.getByRole('switch', { name: 'Started' }).check();
  await enter('Time zone', 'UTC');
  await field('Frequency').selectOption('Minute');
  await enter('Start time', new Date(Date.now() + 8000).toISOString().slice(0, 19));
  await save();
  await visit('Publish');
  await page.getByText('trigger/NightlyTrigger.json added').waitFor();
  await button('Publish version 2').click();
  await page.getByText('Started triggers: NightlyTrigger.').waitFor();

  await visit('Monitor');
  await page.getByText('No scheduler is running').waitFor();
  const scheduler = spawn(process.execPath, [WEIR, 'serve'], { cwd: folder, stdio: 'ignore' });
  const ended = once(scheduler, 'exit');
  onTestFinished(async () => {
    scheduler.kill();
    await ended;
  });
  await expect
    .poll(shownRun, { timeout: 80_000 })
    .toMatch(/Succeeded\s+NightlyTrigger · version 2.*3 rows read.*2 rows written/s);
  expect(await page.getByText('No scheduler is running').count()).toBe(0);

  await visit('Publish');
  await button('Roll back to version 1').click();
  await button('Roll back').click();
  await page.getByText('Version 3 is published. No trigger is started.').waitFor();
}, 180_000);

test('cancels a run, and reruns it without what it had done', async () => {
  const { page, button, field, enter, read, save, visit, shownRun } = await studio({
    'in.csv': 'id\n1\n',
    'dataflow/load.dfs': "source(path: 'in.csv') ~> In\nIn sink(path: 'out.csv') ~> Out",
    'pipeline/slow.json': pipeline([
      { name: 'Load', type: 'ExecuteDataFlow', typeProperties: { dataFlow: { referenceName: 'load' } } },
      { name: 'Pause', type: 'Wait', dependsOn: after('Load'), typeProperties: { waitTimeInSeconds: 600 } },
    ]),
  });
  await visit('slow');
  await button('Debug').click();
  await expect.poll(shownRun).toMatch(/Pause\s+In progress/);
  await button('Cancel').click();
  await expect.poll(shownRun).toMatch(/slow\s+Cancelled/);
  await page.getByLabel('Activity Pause').click();
  await enter('Wait time in seconds', '0');
  await enter('Activity name', 'Rest');
  await button('Activity').click();
  await page.getByRole('menuitem', { name: 'For each' }).click();
  await page.getByRole('alert').getByText('Items is missing').waitFor();
  await enter('Items', '1, 2');
  await button('Activities (0)').click();
  await button('Activity').click();
  await page.getByRole('menuitem', { name: 'Wait' }).click();
  await field('Wait time in seconds').fill('@sub(item(), item())');
  await page.keyboard.press('Enter');
  await save();
  expect(JSON.parse(read('pipeline/slow.json')).properties.activities[2].dependsOn).toEqual(after('Rest'));
  await button('Rerun from failed activity').click();
  await expect
    .poll(shownRun)
    .toMatch(/slow\s+Succeeded.*Load\s+Done before.*For each\[1\]\/Wait\s+Succeeded/s);
}, 60_000);

test('keeps secrets from the browser, and in the file', async () => {
  const binary = (fileName: string) =>
    JSON.stringify({
      properties: {
        type: 'Binary',
        linkedServiceName: { referenceName: 'here' },
        typeProperties: { location: { fileName } },
      },
    });
  const authentication = {
    type: 'Basic',
    username: 'ada',
    password: { type: 'SecureString', value: 'open-sesame' },
  };
  const { page, button, field, enter, read, save, visit, shownRun } = await studio({
    'weir.json': JSON.stringify({ connections: { here: { folder: '.' } } }),
    'dataset/settings.json': binary('weir.json'),
    'dataset/leak.json': binary('leak.csv'),
    'pipeline/calls.json': pipeline([
      {
        name: 'Call',
        type: 'WebActivity',
        state: 'Inactive',
        typeProperties: { url: 'none', authentication },
      },
      {
        name: 'Take',
        type: 'Copy',
        inputs: [{ referenceName: 'settings' }],
        outputs: [{ referenceName: 'leak' }],
      },
    ]),
  });
  await visit('calls');
  await page.getByLabel('Activity Call').click();
  expect(await field('Authentication').inputValue()).toMatch(/"value":"\*\*\*/);
  await enter('Retry', '2');
  await save();
  expect(JSON.parse(read('pipeline/calls.json')).properties.activities[0]).toMatchObject({
    policy: { retry: 2 },
    typeProperties: { authentication },
  });
  await button('Debug').click();
  await expect.poll(shownRun).toMatch(/Failed.*may hold secrets/s);
  await visit('Publish');
  await page.getByText('"username": "ada"').waitFor();
  expect(await page.content()).not.toContain('open-sesame');
}, 60_000);
