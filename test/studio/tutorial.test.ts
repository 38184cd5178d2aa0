import type { Locator, Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium, serveStudio } from '../../scripts/studio-browser.ts';
import { readPage } from '../docs/pages.ts';
import { WEIR } from '../support/workspace.ts';
import { useStudio } from './browser.ts';

/** The folder for the manual's pictures, which `npm run docs:pictures` sets. */
const { PICTURES } = process.env;

const open = useStudio();

const { blocks } = readPage('docs/tutorial.md');
const shown = (name: string) => blocks.find(({ file }) => file === name).text;

async function picture(page: Page, name: string, part: Page | Locator = page.getByRole('main')) {
  if (PICTURES === undefined) return;
  await page.mouse.move(0, 0);
  // Counts and transitions settle after the rows have come.
  await page.waitForTimeout(1500);
  await part.screenshot({ path: `${PICTURES}/${name}.png` });
}

test('the Studio does what the tutorial says', async () => {
  const { page, drop, button, field, enter, choose, add, run, dragToBubble, read, rows, create, save } =
    await open();
  const panel = page.getByRole('region', { name: 'Step', exact: true });

  await drop(page.getByLabel('Start', { exact: true }), { 'orders.csv': shown('data/orders.csv') });
  await button('Import projection').click();
  await field('Name of quantity').waitFor();
  await drop(page.getByLabel('Project', { exact: true }), { 'plants.csv': shown('data/plants.csv') });
  await dragToBubble('plants.csv', 'Orders', 'join');
  await button('2 unmatched on the left').click();
  await expect.poll(async () => (await rows()).sort()).toEqual(['0103,fern-1,1', '0105,ROSE-9,4']);
  await picture(page, 'join');

  await button('Apply fix').click();
  await button('1 unmatched on the left').waitFor();
  await field('Left outer').click();
  await button('Back to the result').click();
  await expect.poll(rows).toHaveLength(6);
  await picture(page, 'fix', panel);

  await add('Remove duplicates', 'Join');
  await choose('Rows are duplicates when these are equal', 'order_no');
  await page.keyboard.press('Escape');
  await page.getByText('Duplicates', { exact: true }).click();
  await expect.poll(rows).toEqual(['0102,IVY-2,10,Trailing ivy,6.00']);
  await picture(page, 'dedupe', panel);

  await add('Sort', 'Dedupe');
  await add('Sink', 'Sort');
  await save();
  await run();
  await picture(page, 'run');
  expect(read('dataflow/orders.dfs')).toBe(shown('dataflow/orders.dfs'));

  await create('pipeline', 'Morning');
  await button('Activity').click();
  await page.getByRole('menuitem', { name: 'Data flow' }).click();
  await field('Flow').selectOption('orders');
  await save();
  await button('Add trigger').click();
  await enter('Start time', '2025-01-01T06:30:00');
  await enter('Time zone', 'Europe/London');
  await page.getByRole('switch', { name: 'Started' }).check();
  await save();
  await picture(page, 'trigger');
  await button('Publish').click();
  await button('Publish version 1').click();
  await page.getByText('Started triggers: MorningTrigger.').waitFor();
});

test.runIf(PICTURES)('the examples show the join that the README pictures', async () => {
  const [browser, { url, stop }] = await Promise.all([launchChromium(), serveStudio(WEIR, 'examples')]);
  onTestFinished(async () => void (await Promise.all([browser.close(), stop()])));
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(url);
  await page.getByRole('button', { name: 'join-and-profile', exact: true }).first().click();
  await page.getByLabel('Step Priced', { exact: true }).click();
  await expect.poll(() => page.getByRole('button', { name: 'Apply fix' }).count()).toBe(1);
  await picture(page, 'studio', page);
});
