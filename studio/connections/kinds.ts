export interface ConnectionKind {
  readonly label: string;
  /** What the field holds at first. */
  readonly start: string;
  readonly field?: string;
  readonly help?: string;
  /** Goes before what is typed. */
  readonly scheme?: string;
  readonly hasHeaders?: boolean;
}

export const FOLDER: ConnectionKind = {
  label: 'Folder',
  field: 'Folder',
  start: 'data',
  help: 'Inside the project. Other places are bound in weir.json.',
};

export const CONNECTION_KINDS: readonly ConnectionKind[] = [
  FOLDER,
  {
    label: 'DuckDB file',
    field: 'File',
    scheme: 'duckdb:',
    start: 'local.duckdb',
    help: 'Inside the project. The first sink makes a file that is missing.',
  },
  { label: 'PostgreSQL', start: `postgres://user:\${WEIR_PASSWORD}@localhost:5432/database` },
  { label: 'MySQL, MariaDB', start: `mysql://user:\${WEIR_PASSWORD}@localhost:3306/database` },
  { label: 'SQL Server, Azure SQL', start: `mssql://user:\${WEIR_PASSWORD}@localhost:1433/database` },
  { label: 'Cosmos DB', start: `cosmos:\${WEIR_COSMOS_CONNECTION_STRING};Database=name` },
  { label: 'Azure Blob Storage, Data Lake', start: `azure-blob:\${WEIR_STORAGE_CONNECTION_STRING}` },
  {
    label: 'S3',
    start: `s3:Region=eu-west-1;AccessKeyId=\${WEIR_KEY_ID};SecretAccessKey=\${WEIR_SECRET_KEY}`,
  },
  { label: 'REST service, web server', start: 'https://', hasHeaders: true },
];

const OTHER_SPELLINGS: Readonly<Record<string, string>> = {
  postgresql: 'postgres',
  mariadb: 'mysql',
  sqlserver: 'mssql',
  http: 'https',
};

export function kindOfScheme(scheme = ''): ConnectionKind {
  const prefix = `${OTHER_SPELLINGS[scheme] ?? scheme}:`;
  return CONNECTION_KINDS.find((kind) => (kind.scheme ?? kind.start).startsWith(prefix)) ?? FOLDER;
}
