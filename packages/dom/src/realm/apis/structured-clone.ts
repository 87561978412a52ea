// The structured clone algorithm, by way of a list of records that is also JSON.
import { fromBinary, parseJson, toBinary, toJson } from '../bridge.js';
import { domError, lazy } from '../dom/idl.js';
import { BYTES } from '../dom/slots.js';
import type { File } from './blob.js';
import { copyBytes, kindOf } from './bytes.js';

const blobs = lazy(() => require('./blob.js') as typeof import('./blob.js'));

/** A kind and its details. Numbers in the details of a container are indexes of other records. */
type Entry = [kind: string, ...details: unknown[]];

const ERRORS = /^(Eval|Range|Reference|Syntax|Type|URI)?Error$/;

function flatten(root: unknown, kept: readonly unknown[]): Entry[] {
  const records: Entry[] = [];
  const seen = new Map<unknown, number>();
  const describe = (value: unknown): Entry => {
    const type = typeof value;
    if (kept.includes(value)) return ['kept', kept.indexOf(value)];
    if (type === 'number' || type === 'bigint') return [type, Object.is(value, -0) ? '-0' : `${value}`];
    if (type === 'undefined') return [type];
    if (value === null || type === 'string' || type === 'boolean') return ['plain', value];
    const kind = kindOf(value);
    if (kind === 'Object' || kind === 'Array')
      return [
        kind,
        kind === 'Array' && (value as unknown[]).length,
        ...Object.entries(value as object).flatMap(([key, member]) => [key, add(member)]),
      ];
    if (kind === 'Map' || kind === 'Set') return [kind, ...[...(value as Set<unknown>)].map(add)];
    if (/^(Date|Number|String|Boolean)$/.test(kind)) return [kind, add((value as Date).valueOf())];
    if (kind === 'RegExp') return [kind, (value as RegExp).source, (value as RegExp).flags];
    if (kind === 'Error' || kind === 'DOMException') return [kind, (value as Error).name, (value as Error).message];
    if (kind === 'Blob' || kind === 'File')
      return [kind, toBinary((value as File)[BYTES]), (value as File).type, (value as File).name];
    const bytes = copyBytes(value);
    if (bytes) return ['bytes', kind, toBinary(bytes)];
    throw domError('DataCloneError', `${type === 'object' ? `${kind} object` : String(value)} could not be cloned.`);
  };
  const add = (value: unknown): number => {
    const known = seen.get(value);
    if (known !== undefined) return known;
    const index = records.push(['undefined']) - 1;
    if (typeof value === 'object') seen.set(value, index);
    records[index] = describe(value);
    return index;
  };
  add(root);
  return records;
}

function rebuild(records: Entry[], kept: readonly unknown[]): unknown {
  const made = new Map<number, unknown>();
  const construct = (name: string, ...values: unknown[]) => Reflect.construct(Reflect.get(globalThis, name), values);
  const leaf = ([kind, first, second, third]: Entry): unknown => {
    if (kind === 'plain' || kind === 'undefined') return first;
    if (kind === 'kept') return kept[first as number];
    if (kind === 'number' || kind === 'bigint') return (kind === 'number' ? Number : BigInt)(first as string);
    if (kind === 'RegExp') return new RegExp(first as string, second as string);
    if (kind === 'Error') return construct(ERRORS.test(first as string) ? (first as string) : kind, second);
    if (kind === 'DOMException') return domError(first as string, second as string);
    if (kind === 'Blob') return new (blobs().Blob)([fromBinary(first as string)], { type: second as string });
    if (kind === 'File')
      return new (blobs().File)([fromBinary(first as string)], third as string, { type: second as string });
    if (kind === 'bytes') {
      const { buffer } = fromBinary(second as string);
      return /^(DataView|\w+\d(Clamped)?Array)$/.test(first as string) ? construct(first as string, buffer) : buffer;
    }
    return kind === 'Date' ? new Date(valueAt(first) as number) : Object(valueAt(first));
  };
  const valueAt = (at: unknown): unknown => {
    const index = at as number;
    if (made.has(index)) return made.get(index);
    const [kind, ...details] = records[index] as Entry;
    const empty =
      kind === 'Object'
        ? {}
        : kind === 'Array'
          ? new Array(details[0] as number)
          : kind === 'Map'
            ? new Map()
            : kind === 'Set'
              ? new Set()
              : undefined;
    made.set(index, empty ?? leaf(records[index] as Entry));
    if (empty instanceof Map) for (const pair of details) empty.set(...(valueAt(pair) as [unknown, unknown]));
    else if (empty instanceof Set) for (const item of details) empty.add(valueAt(item));
    else
      for (let key = 1; empty && key < details.length; key += 2)
        Object.defineProperty(empty, details[key] as string, {
          value: valueAt(details[key + 1]),
          writable: true,
          enumerable: true,
          configurable: true,
        });
    return made.get(index);
  };
  return valueAt(0);
}

/** What is `kept` is written as its place in that list. */
export const serialize = (value: unknown, kept: readonly unknown[] = []): string => toJson(flatten(value, kept));
export const deserialize = (text: string, kept: readonly unknown[] = []): unknown => rebuild(parseJson(text), kept);

/** What is transferred is handed on as it is. */
export function structuredClone<Value>(value: Value, options?: { transfer?: readonly unknown[] }): Value {
  const kept = options?.transfer ?? [];
  return rebuild(flatten(value, kept), kept) as Value;
}
