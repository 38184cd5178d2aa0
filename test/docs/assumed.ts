import { readdirSync, readFileSync } from 'node:fs';
import type { Files } from '../support/workspace.ts';

/** What `weir init` gives. */
const EXAMPLES: Files = Object.fromEntries(
  ['dataflow', 'data', 'pipeline', 'trigger', 'tests']
    .flatMap((folder) => readdirSync(`examples/${folder}`).map((name) => `${folder}/${name}`))
    .concat('weir.json')
    .map((file) => [file, readFileSync(`examples/${file}`)]),
);

const COPY = "source(path: 'data/orders.csv') ~> Orders\nOrders sink(path: 'out/orders.csv') ~> Out";
const TO_TABLE = `source(path: 'data/orders.csv') ~> Orders
Orders sink(connection: 'AzureSqlDatabase1', tableName: 'orders') ~> Warehouse`;

const resource = (properties: object) => JSON.stringify({ properties });
const reference = (referenceName: string, type: string) => ({ referenceName, type });

const ASSUMED: Record<string, Files> = {
  'docs/tutorial.md': {},
  'docs/command-line.md': { 'in.csv': 'customer_id\n1\n' },
  'docs/coming-from-adf.md': {
    'orders.csv': 'id\n1\n',
    'data/raw/orders.csv': 'id\n1\n',
    'dataflow/LoadWarehouse.dfs': TO_TABLE,
    'dataflow/CleanOrders.dfs': `parameters{ region as string }
      source(dataset: 'Raw') ~> Orders\nOrders sink(path: 'out.csv') ~> Out`,
    'dataset/Raw.json': resource({
      type: 'DelimitedText',
      linkedServiceName: reference('AzureDataLakeStorage1', 'LinkedServiceReference'),
      parameters: { fileName: { type: 'string' } },
      typeProperties: { location: { fileSystem: 'raw', fileName: '@dataset().fileName' } },
    }),
  },
  'docs/projects.md': {
    'data/orders.csv': 'id\n1\n',
    'dataflow/clean_orders.dfs': COPY,
    'dataflow/load_warehouse.dfs': TO_TABLE,
    'dataflow/draft.dfs': COPY.replace('\nOrders', '\nOdrers'),
  },
  'docs/pipelines.md': {
    ...EXAMPLES,
    'trigger/hourly.json': resource({
      type: 'TumblingWindowTrigger',
      pipeline: { pipelineReference: reference('daily', 'PipelineReference') },
      typeProperties: { frequency: 'Hour', interval: 1, startTime: '2025-01-01T00:00:00Z' },
    }),
  },
  'docs/spark.md': { ...EXAMPLES, 'dataflow/orders.dfs': COPY },
  'docs/testing-flows.md': {
    'dataflow/orders.dfs': `parameters{ rate as integer }
      source(output(id as integer, price as double), path: 'orders.csv') ~> Orders
      source(output(id as integer), path: 'products.csv') ~> Products
      Orders derive(price = price * $rate) ~> Priced
      Priced, Products join(using(id)) ~> Named
      Named derive(loaded_at = currentUTC()) ~> Stamped
      Stamped sink(path: 'out.csv') ~> Out`,
    'tests/products.csv': 'id,name\n1,Ivy\n',
    'tests/out.csv': 'id,price,name\n1,5,Ivy\n',
  },
};

/** The project in which a page's examples start. */
export const assumedBy = (page: string) => ASSUMED[page] ?? EXAMPLES;
