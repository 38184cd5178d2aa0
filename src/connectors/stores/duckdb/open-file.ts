import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { string } from '../../../sql/duckdb/quote.ts';
import { realPath } from '../../output/paths.ts';
import type { StoreContext } from '../row-store.ts';

/** Under its own name, a file could be taken for one of its schemas. */
export const CATALOG = 'weir_file';

interface OpenFile {
  readonly instance: Promise<DuckDBInstance>;
  readonly access: StoreContext['access'];
  readonly waiting: (() => void)[];
  users: number;
}

/** The file's lock keeps out other processes only, so the sessions of this one share an instance. */
const open = new Map<string, OpenFile>();

async function attach(
  path: string,
  access: OpenFile['access'],
  confinedTo?: string,
): Promise<DuckDBInstance> {
  if (access === 'write') mkdirSync(dirname(path), { recursive: true });
  else if (!existsSync(path)) throw new Error('there is no such file');
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: `${path}.tmp`,
  });
  const connection = await instance.connect();
  try {
    await connection.run(
      `ATTACH ${string(path)} AS ${CATALOG} (TYPE duckdb${access === 'read' ? ', READ_ONLY' : ''})`,
    );
    if (confinedTo !== undefined)
      await connection.run(
        `SET allowed_directories = [${string(confinedTo)}]; SET enable_external_access = false`,
      );
  } catch (error) {
    connection.closeSync();
    instance.closeSync();
    throw error;
  }
  connection.closeSync();
  return instance;
}

/** A writer waits for those who have the file open only to read. */
export async function openFile(
  stated: string,
  access: OpenFile['access'],
  confinedTo?: string,
): Promise<{ readonly instance: DuckDBInstance; release(): void }> {
  const path = realPath(stated);
  while (access === 'write' && open.get(path)?.access === 'read')
    await new Promise<void>((resolve) => open.get(path)?.waiting.push(resolve));
  const file = open.getOrInsertComputed(path, () => ({
    instance: attach(path, access, confinedTo),
    access,
    waiting: [],
    users: 0,
  }));
  file.users++;
  const leave = (instance?: DuckDBInstance): void => {
    if (--file.users > 0) return;
    instance?.closeSync();
    open.delete(path);
    for (const wake of file.waiting) wake();
  };
  try {
    const instance = await file.instance;
    return { instance, release: () => leave(instance) };
  } catch (error) {
    leave();
    throw error;
  }
}
