// Evaluates TypeScript as a browser's console does: with top-level await, and declarations that last and can be repeated.
import type { Runtime } from 'node:inspector';
import { Session as Inspector } from 'node:inspector/promises';
import { createRequire } from 'node:module';
import { isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { LpError, messageOf } from '@lp/core/base';
import { tokenizer } from 'acorn';
import { transform } from 'sucrase';

const HANDOVER = Symbol.for('lp.exec.value');
const OBJECT_GROUP = 'exec';

const inspector = new Inspector();
inspector.connect();

interface Remote {
  objectId?: string;
  value?: unknown;
  unserializableValue?: string;
}

/** The inspector describes a value. This fetches the value itself, boxed so that a promise is not awaited. */
async function valueBehind({ objectId, value, unserializableValue }: Remote): Promise<[unknown]> {
  const { result: scope } = await inspector.post('Runtime.evaluate', {
    expression: 'globalThis',
    objectGroup: OBJECT_GROUP,
  });
  await inspector.post('Runtime.callFunctionOn', {
    objectId: scope.objectId,
    functionDeclaration: `function (value) { this[Symbol.for(${JSON.stringify(HANDOVER.description)})] = [value]; }`,
    arguments: [objectId ? { objectId } : unserializableValue ? { unserializableValue } : { value }],
  });
  const box = Reflect.get(globalThis, HANDOVER);
  Reflect.deleteProperty(globalThis, HANDOVER);
  await inspector.post('Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP });
  return box;
}

function withoutTypes(code: string): string {
  // As in a console, braces around the whole input make an object and not a block.
  for (const source of /^\s*\{[\s\S]*\}\s*$/.test(code) ? [`(${code})`, code] : [code])
    try {
      return transform(source, { transforms: ['typescript'], disableESTransforms: true, keepUnusedImports: true }).code;
    } catch (error) {
      if (source === code)
        throw new LpError('bad_script', `The code does not parse: ${messageOf(error)}`, {
          hint: 'Check its quotes and brackets.',
        });
    }
  return code;
}

/** Modules resolve from the folder of the command. */
function provideModules(): void {
  const require = createRequire(resolve('exec.js'));
  const lpImport = async (name: string) => {
    const found = require.resolve(name);
    return import(isAbsolute(found) ? pathToFileURL(found).href : found);
  };
  Object.assign(globalThis, { require, lpImport });
}

/** Code that the inspector runs has no `import()` of its own. A function that is sent to the page keeps the page's. */
function withLoader(source: string): string {
  if (!source.includes('import')) return source;
  const tokens = [...tokenizer(source, { ecmaVersion: 'latest' })];
  const labelAt = (index: number) => tokens[index]?.type.label;
  return tokens
    .filter((_, index) => labelAt(index) === 'import' && labelAt(index + 1) === '(' && labelAt(index - 1) !== '.')
    .reduceRight(
      (text, { start, end }) =>
        `${text.slice(0, start)}Object(globalThis.lpImport ?? ((name) => import(name)))${text.slice(end)}`,
      source,
    );
}

async function run(expression: string, timeout: number): Promise<{ value: unknown } | { thrown: unknown }> {
  // `timeout` stops code that spins before its first await, which no timer of this thread could.
  const options = { expression, replMode: true, awaitPromise: true, objectGroup: OBJECT_GROUP, timeout };
  const { result, exceptionDetails } = await inspector.post(
    'Runtime.evaluate',
    options as Runtime.EvaluateParameterType,
  );
  const [value] = await valueBehind(exceptionDetails?.exception ?? result);
  return exceptionDetails ? { thrown: value } : { value };
}

/** The value of the last expression, or of a top-level `return`. */
export async function evaluate(code: string, timeoutMs: number): Promise<unknown> {
  const source = withLoader(withoutTypes(code));
  provideModules();
  let outcome = await run(source, timeoutMs);
  const failsWith = (words: RegExp) =>
    'thrown' in outcome && outcome.thrown instanceof SyntaxError && words.test(outcome.thrown.message);
  if (failsWith(/^Illegal return/)) outcome = await run(`await (async () => {${source}\n})()`, timeoutMs);
  if (failsWith(/^Cannot use import statement/))
    throw new LpError('bad_script', 'An import statement does not work here.', {
      hint: "Write: const fs = await import('node:fs')",
    });
  if ('thrown' in outcome) throw outcome.thrown;
  return outcome.value;
}

/** What stands for a value that JSON would lose, or spell out at great length. */
function standIn(item: unknown): unknown {
  if (typeof item === 'bigint' || item instanceof Error || item instanceof RegExp) return String(item);
  if (item instanceof Map || item instanceof Set) return item instanceof Map ? Object.fromEntries(item) : [...item];
  if (item instanceof Uint8Array) return `<${item.length} bytes>`;
  // The fields by which Playwright's locators and other objects are known.
  const { _selector, _type, _guid, status, url } = Object(item);
  if (_selector) return String(item);
  if (!_guid) return undefined;
  return `<${[_type, ...[status, url].map((read) => typeof read === 'function' && read.call(item))].filter(Boolean).join(' ')}>`;
}

/** A JSON value that stands for any value. */
export function toJson(value: unknown): unknown {
  function plain(this: Record<string, unknown>, key: string, converted: unknown): unknown {
    return standIn(this[key]) ?? converted;
  }
  try {
    const text = JSON.stringify(value, plain);
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return inspect(value, { depth: 1 });
  }
}
