import type { Call } from '../lp/calls.js';
import { METHODS } from './methods.js';

function printString(text: string): string {
  const fitsTemplate = text.includes('\n') && !/[`\\\p{Cs}]|\$\{|[^\P{Cc}\n\t]/u.test(text);
  return fitsTemplate ? `\`${text}\`` : JSON.stringify(text);
}

function printKey(key: string): string {
  // Written plainly or in quotes, this key would set the literal's prototype.
  if (key === '__proto__') return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);
}

function printValue(value: unknown): string {
  if (typeof value === 'string') return printString(value);
  if (Array.isArray(value)) return `[${value.map(printValue).join(', ')}]`;
  if (!value || typeof value !== 'object') return JSON.stringify(value) ?? 'null';
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return fields.length
    ? `{ ${fields.map(([key, field]) => `${printKey(key)}: ${printValue(field)}`).join(', ')} }`
    : '{}';
}

function parsedSchema(schema: unknown): unknown {
  try {
    return typeof schema === 'string' ? JSON.parse(schema) : schema;
  } catch {
    return schema;
  }
}

function printArguments({ tool, args }: Call): string {
  const names = Object.keys(args).filter((name) => args[name] !== undefined);
  if (tool === 'extract') {
    const schema = parsedSchema(args.schema);
    const isPlain = names.length === 1 && !Object.hasOwn(Object(schema), 'schema');
    return printValue(isPlain ? schema : { ...args, schema });
  }
  const [only] = names;
  if (!only) return '';
  // An action names its arguments, as Lightpanda records it. A wait or a load takes its one argument by position.
  const isLone = names.length === 1 && only === METHODS[tool]?.[0] && /^(?:goto|evaluate|sentence|waitFor)/.test(tool);
  return printValue(isLone ? args[only] : args);
}

/** A call as a JavaScript statement. What EXTRACT and EVAL would print is printed here too. */
export function printJsCall(call: Call): string {
  const expression = `page.${call.tool}(${printArguments(call)})`;
  if (call.tool === 'goto') return `await ${expression};`;
  if (call.args.save) return `${expression};`;
  if (call.tool === 'extract') return `console.log(JSON.stringify(${expression}));`;
  return call.tool === 'evaluate' ? `console.log(${expression});` : `${expression};`;
}
