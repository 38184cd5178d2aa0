import * as driver from '@duckdb/node-api';
import accessors from '@duckdb/node-api/lib/vectors/dataAccessors.js';

// The driver's own decoder takes a U+FEFF at the start of a value for a byte order mark, and drops it.
Object.assign(accessors, { textDecoder: new TextDecoder('utf-8', { ignoreBOM: true }) });

export { driver };
