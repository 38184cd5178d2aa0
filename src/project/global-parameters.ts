import { JsonFile, type JsonObject, objectOf } from './json-file.ts';
import { type Entry, entryOf, stemOf } from './resource.ts';

/** Each has a `type` and a `value`. */
export function globalsIn(factoryProperties: JsonObject): JsonObject {
  return objectOf(factoryProperties.globalParameters);
}

/** The file of a factory that has none lacks `properties` too. */
export function globalsEntry(file: string): Entry<JsonObject> {
  return entryOf(stemOf(file), file, () =>
    globalsIn(objectOf(objectOf(new JsonFile(file).value).properties)),
  );
}
