import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import client, {
  type Connection,
  type FieldPacket,
  type QueryError,
  type ResultSetHeader,
  type TypeCastField,
} from 'mysql2';
import type { Type } from '../../../expressions/types.ts';
import type { RowConnector, ScriptParameter, ScriptResult } from '../row-store.ts';
import type { Destination, Driver, SqlColumn, SqlDialect, TextRow } from '../sql/driver.ts';
import { CONNECT_TIMEOUT_MS, serverAddress } from '../sql/server-address.ts';
import { sqlConnector } from '../sql/sql-store.ts';
import { parameterText, SAVEPOINT, STANDARD, selectOf, TABLES, typeNames } from '../sql/standard.ts';
import { batchesIn, resultSet, stageRows } from '../sql/text-rows.ts';
import { columnOf, holdsBytes, textOf } from './columns.ts';

type RawRow = readonly (Buffer | string | null)[];
type Answer = { readonly columns: SqlColumn[]; readonly rows: TextRow[] } | ResultSetHeader;

const RAW = { rowsAsArray: true, typeCast: false };
/** Spares a buffer for each value. */
const AS_TEXT = { ...RAW, typeCast: (field: TypeCastField) => field.string('utf8') };
/** Strict, so that a value that does not fit is refused and not cut. MariaDB hashes its joins only when told to. */
const SETTINGS = `SET time_zone = '+00:00', sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES') /*M! , join_cache_level = 4 */`;
/** Of errors about a value, beyond those of the classes 22 and 23. */
const ROW_ERRORS = [1265, 1364, 1366, 1644, 3819];

function identifier(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** What a backslash means depends on the session's mode, so none is ever sent. */
function literal(text: string): string {
  return /[\\\0]/.test(text)
    ? `_utf8mb4 x'${Buffer.from(text).toString('hex')}'`
    : `'${text.replaceAll("'", "''")}'`;
}

function valueText(text: string | null, { kind }: Type): string {
  if (text === null) return 'NULL';
  if (kind === 'boolean') return text === 'true' ? '1' : '0';
  // A bit column would take a quoted number for its characters.
  if (kind !== 'string' && /^-?\d+$/.test(text)) return text;
  return kind === 'binary' ? `x'${text.slice(2)}'` : literal(text);
}

function insertOf({ table, columns }: Destination, rows: readonly TextRow[]): string {
  const values = rows.map(
    (row) => `(${columns.map(({ type }, at) => valueText(row[at] ?? null, type)).join(',')})`,
  );
  return `INSERT INTO ${table} (${columns.map(({ name }) => name).join(', ')}) VALUES ${values.join(',')}`;
}

function textsOf(columns: readonly SqlColumn[]): (row: RawRow) => TextRow {
  return (row) => columns.map((column, at) => textOf(row[at], column));
}

/** One answer for each statement. */
function ask(connection: Connection, sql: string): Promise<Answer[]> {
  return new Promise((resolve, reject) => {
    connection.query({ sql, ...RAW }, (error, results: unknown, fields: unknown[] = []) => {
      if (error) return reject(error);
      const areMany = fields.length > 0 && fields.every((each) => each === undefined || Array.isArray(each));
      const all = (areMany ? results : [results]) as (RawRow[] | ResultSetHeader)[];
      const answers = all.map((result, at) => {
        if (!Array.isArray(result)) return result;
        const columns = ((areMany ? fields[at] : fields) as FieldPacket[]).map(columnOf);
        return { columns, rows: result.map(textsOf(columns)) };
      });
      resolve(answers);
    });
  });
}

function driverOf(connection: Connection): Driver {
  const query: Driver['query'] = async (sql) => {
    const [answer] = (await ask(connection, sql)) as [Answer];
    return 'rows' in answer
      ? { rows: answer.rows, affected: 0 }
      : { rows: [], affected: answer.affectedRows };
  };
  const script = async (text: string, parameters: readonly ScriptParameter[]): Promise<ScriptResult> => {
    for (const { name, value } of parameters)
      await query(`SET @${identifier(name)} = ${parameterText(value, literal)}`);
    const answers = await ask(connection, text.trim());
    return {
      resultSets: answers.flatMap((answer) =>
        'rows' in answer ? resultSet(answer.columns, answer.rows) : [],
      ),
      rowsAffected: answers.reduce(
        (total, answer) => total + ('rows' in answer ? 0 : answer.affectedRows),
        0,
      ),
    };
  };
  return {
    async begin(access) {
      const isReading = access === 'read';
      // A snapshot would not see the tables that a second connection makes meanwhile.
      await query(
        `SET SESSION TRANSACTION ISOLATION LEVEL ${isReading ? 'REPEATABLE READ, READ ONLY' : 'READ COMMITTED'}`,
      );
      await query(isReading ? 'START TRANSACTION WITH CONSISTENT SNAPSHOT' : 'SET autocommit = 0');
    },
    commit: async () => void (await query('COMMIT')),
    query,
    async describe(origin) {
      const sql = 'query' in origin ? origin.query : `SELECT * FROM ${origin.table}`;
      const statement = await promisify(connection.prepare.bind(connection))(sql);
      connection.unprepare(sql);
      const { columns } = statement as unknown as { columns: FieldPacket[] };
      if (columns.length === 0) throw new Error('the query is not one that gives rows');
      return columns.map(columnOf);
    },
    async unload(selection, path) {
      const { origin, columns, limit } = selection;
      // A float is sent with six digits only. A query is not wrapped, which would lose its order.
      const sql =
        'query' in origin
          ? origin.query
          : selectOf(selection, identifier, (name, { type }) =>
              type.kind === 'float' ? `${name} + 0e0` : name,
            );
      await query(`SET sql_select_limit = ${limit ?? 'DEFAULT'}`);
      const staged = await stageRows(
        connection
          .query({ sql, ...(columns.some(holdsBytes) ? RAW : AS_TEXT) })
          .stream({ highWaterMark: 1000 }),
        textsOf(columns),
        path,
      );
      await query('SET sql_select_limit = DEFAULT');
      return staged;
    },
    // LOAD DATA LOCAL is off in most servers, and turns errors into warnings where it is on.
    async loadFile(destination, { path }) {
      let running: Promise<unknown> | undefined;
      for await (const rows of batchesIn(path)) {
        // Made while the server works on the one before.
        const insert = insertOf(destination, rows);
        await running;
        running = query(insert);
        // Its failure is heard where it is awaited.
        running.catch(() => {});
      }
      await running;
    },
    loadRows: async (destination, rows) => void (await query(insertOf(destination, rows))),
    script,
    async call(procedure, parameters, { schema, name }) {
      const { rows } = await query(
        `SELECT parameter_name FROM information_schema.parameters WHERE specific_schema = ${literal(schema)} AND specific_name = ${literal(name)} AND routine_type = 'PROCEDURE' ORDER BY ordinal_position`,
      );
      const taken = rows.map(([each]) => String(each).toLowerCase());
      const stray = parameters.find((each) => !taken.includes(each.name.toLowerCase()));
      if (stray !== undefined) throw new Error(`there is no such procedure with a parameter ${stray.name}`);
      return script(
        `CALL ${procedure}(${taken.map((each) => `@${identifier(each)}`).join(', ')})`,
        parameters,
      );
    },
    async close() {
      connection.destroy();
      // That alone only half closes the socket, which keeps the locks while rows are still on their way.
      (connection as Connection & { stream: Socket }).stream.destroy();
    },
  };
}

const dialect: SqlDialect = {
  ...STANDARD,
  form: 'texts',
  async connect(store, { access }, onLoss) {
    const { tls, parameters: _, ...server } = serverAddress(store, 3306);
    const connection = client.createConnection({
      ...server,
      ...(tls && { ssl: { ...tls, verifyIdentity: tls.rejectUnauthorized } }),
      charset: 'utf8mb4',
      connectTimeout: CONNECT_TIMEOUT_MS,
      multipleStatements: access === 'write',
      flags: ['-LOCAL_FILES'],
    });
    connection.on('error', onLoss);
    await ask(connection, SETTINGS).catch((error: unknown) => {
      connection.destroy();
      throw error;
    });
    return driverOf(connection);
  },
  identifier,
  literal,
  columnType: typeNames(
    {
      boolean: 'boolean',
      byte: 'tinyint',
      short: 'smallint',
      integer: 'int',
      long: 'bigint',
      float: 'float',
      double: 'double',
      date: 'date',
      timestamp: 'datetime(6)',
      binary: 'longblob',
      array: 'json',
      map: 'json',
      struct: 'json',
    },
    'longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin',
  ),
  currentSchema: 'SELECT database()',
  tables: `${TABLES} WHERE table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')`,
  stageName: identifier,
  update: (target, stage, columns, on) =>
    `UPDATE ${target} AS t JOIN ${stage} AS s ON ${on} SET ${columns.map((name) => `t.${name} = s.${name}`).join(', ')}`,
  delete: (target, stage, on) => `DELETE t FROM ${target} AS t JOIN ${stage} AS s ON ${on}`,
  // TRUNCATE would commit.
  truncate: (target) => `DELETE FROM ${target}`,
  savepoint: SAVEPOINT,
  rename: (pairs) => `RENAME TABLE ${pairs.map(([from, to]) => `${from} TO ${to}`).join(', ')}`,
  explain(error) {
    const { errno = 0, sqlState = '', message } = error as QueryError;
    const isRow = /^2[23]/.test(sqlState) || ROW_ERRORS.includes(errno);
    return {
      reason: message.split('\n')[0] ?? '',
      blame: isRow ? 'row' : sqlState === '28000' ? 'login' : undefined,
    };
  },
};

export const mysql: RowConnector = sqlConnector(dialect);
