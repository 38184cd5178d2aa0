import { expect, test } from 'vitest';
import { freePort } from '../spark/servers.ts';
import { useStudio } from './browser.ts';

const open = useStudio();

test('the engine beside Run chooses where a preview is worked out', async () => {
  const cluster = `127.0.0.1:${await freePort()}`;
  const { page, button, field, rows } = await open({
    'weir.json': JSON.stringify({ environments: { big: { sparkUrl: `sc://${cluster}` } } }),
    'in.csv': 'a\n1\n',
    'dataflow/orders.dfs': "source(path: 'in.csv') ~> In",
  });
  await button('orders').click();
  await expect.poll(rows).toEqual(['1']);
  await field('Engine').selectOption(`big: Spark at ${cluster}`);
  await page.getByText(`cannot reach Spark at ${cluster}`).first().waitFor();
  await field('Engine').selectOption('This machine');
  await expect.poll(() => page.getByText('cannot reach Spark').count()).toBe(0);
});
