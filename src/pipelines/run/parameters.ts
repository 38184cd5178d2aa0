import { WeirError } from '../../errors.ts';
import {
  type FactoryObject,
  type FactoryValue,
  isList,
  isNumber,
  isRecord,
  kindOf,
  narrowed,
  propertyOf,
  textOf,
} from '../../factory-expressions/values.ts';
import { objectOf } from '../../project/json-file.ts';
import type { Project } from '../../project/project.ts';
import type { Resource } from '../../project/resource.ts';
import { UNRESOLVED } from '../../project/unresolved.ts';
import { didYouMean } from '../../script/suggest.ts';
import type { Problem } from '../../steps/support/catalog.ts';
import { recordOf } from '../fields.ts';

const FITS: Readonly<Record<string, (value: FactoryValue) => boolean>> = {
  int: (value) => typeof value === 'bigint' || Number.isInteger(value),
  float: isNumber,
  bool: (value) => typeof value === 'boolean',
  array: isList,
  object: isRecord,
};

function parsed(text: string): FactoryValue {
  if (/^-?\d+$/.test(text.trim())) return narrowed(BigInt(text));
  try {
    return JSON.parse(/^(true|false)$/i.test(text) ? text.toLowerCase() : text);
  } catch {
    return text;
  }
}

/** A parameter's or variable's value. The command line and ADF's own forms give text for every type. */
export function ofType(value: FactoryValue, declared: FactoryValue, what: string): FactoryValue {
  const type = textOf(recordOf(declared).type ?? 'string');
  const fits = FITS[type.toLowerCase().replace(/^(int|bool)(eger|ean)$/, '$1')];
  if (value === null) return value;
  if (fits === undefined)
    return textOf(recordOf(value).type === 'SecureString' ? (recordOf(value).value ?? '') : value);
  const typed = typeof value === 'string' ? parsed(value) : value;
  if (fits(typed)) return typed;
  throw new WeirError('type', `${what} is of type ${type}, and this value is ${kindOf(typed)}`);
}

/** What is wrong with the names that a caller gives. One that is not declared is only a warning, as in ADF. */
export function passingProblems({ name, properties }: Resource, given: FactoryObject): Problem[] {
  const declared = objectOf(properties.parameters);
  return Object.keys(given)
    .filter((key) => propertyOf(declared, key) === undefined)
    .map((key) => ({
      severity: 'warning',
      code: 'parameter',
      message: `${name} has no parameter ${key}`,
      hint: didYouMean(key, Object.keys(declared)),
    }));
}

/** The parameters that have a value, under their declared names. */
export function bindParameters({ properties }: Resource, given: FactoryObject): FactoryObject {
  return Object.fromEntries(
    Object.entries(objectOf(properties.parameters)).flatMap(([name, declared]) => {
      const stated = propertyOf(given, name);
      const value = stated === undefined ? objectOf(declared).defaultValue : stated;
      return value === undefined ? [] : [[name, ofType(value, declared, `the parameter ${name}`)]];
    }),
  );
}

/** The factory's global parameters that have a value. Those of `weir.json` win, the environment's last. */
export function globalParameters({ globals, settings }: Project): FactoryObject {
  const declared: FactoryObject = Object.fromEntries(
    globals.flatMap((entry) => Object.entries(entry.open())),
  );
  const own = Object.entries(declared).map(([name, each]) => [name, recordOf(each).value] as const);
  const values = [...own, ...Object.entries(settings.globalParameters)].flatMap(([name, value]) =>
    value === undefined || recordOf(value).type === UNRESOLVED
      ? []
      : [[name.toLowerCase(), { name, value }] as const],
  );
  return Object.fromEntries(
    [...new Map(values).values()].map(({ name, value }) => {
      const declaration = propertyOf(declared, name);
      return [
        name,
        declaration === undefined ? value : ofType(value, declaration, `the global parameter ${name}`),
      ];
    }),
  );
}
