import { call, toJson } from '../bridge.js';
import { describeError } from '../report.js';

function show(value: unknown): string {
  try {
    if (typeof value !== 'object' || value === null) return String(value);
    if (value instanceof Error) return describeError(value);
    return 'nodeType' in value ? String(value) : (toJson(value) ?? String(value));
  } catch {
    return '[object]';
  }
}

function format([first, ...rest]: unknown[]): string {
  if (typeof first !== 'string') return [first, ...rest].map(show).join(' ');
  const head = first.replace(/%[sdifoOc]/g, (directive) => {
    if (rest.length === 0) return directive;
    const value = rest.shift();
    return directive === '%c' ? '' : show(value);
  });
  return [head, ...rest.map(show)].join(' ');
}

/** V8 gives each context a console that prints nowhere. Its other methods stay as they are. */
export function connect(console: Console): Console {
  for (const method of ['log', 'info', 'debug', 'warn', 'error', 'trace', 'dir', 'table'] as const)
    console[method] = (...values: unknown[]) => {
      if (values.length > 0) call('console', method, format(values));
    };
  console.assert = (holds?: unknown, ...values: unknown[]) => {
    if (!holds) call('console', 'assert', values.length > 0 ? format(values) : 'console.assert');
  };
  return console;
}
