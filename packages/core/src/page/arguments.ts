// Checks what callers pass, as JavaScript has no compiler to do it.
import { LpError } from '@lp/base/errors';

const isList = (value: unknown): value is unknown[] => Array.isArray(value);

const KINDS = {
  'a string': (value) => typeof value === 'string',
  'true or false': (value) => typeof value === 'boolean',
  'a number, 0 or more': (value) => typeof value === 'number' && value >= 0,
  'a function': (value) => typeof value === 'function',
  'a function or a string': (value) => typeof value === 'function' || typeof value === 'string',
  'a string or a number': (value) => typeof value === 'string' || typeof value === 'number',
  'an object': (value) => typeof value === 'object' && value !== null && !isList(value),
  'a list': isList,
  'a list of strings': (value) => isList(value) && value.every((item) => typeof item === 'string'),
  'an AbortSignal': (value) => value instanceof AbortSignal,
} satisfies Record<string, (value: unknown) => boolean>;

type Kind = keyof typeof KINDS;

const OPTIONS: Record<string, Kind> = Object.fromEntries(
  Object.entries({
    'a string':
      'engine chrome cdpEndpoint userAgent noProxy dump select omit waitSelector waitScript waitUntil journal',
    'true or false':
      'headed learn obeyRobots blockPrivateNetworks readOnly insecure allowFileUrls main links linkTargets pdf',
    'a number, 0 or more': 'timeout',
    'a function': 'onEvent resolveHost beforeRead onSkip',
    'an object': 'headers viewport storageState limits',
    'a list of strings': 'allowHosts blockUrls include exclude sitemaps',
    'an AbortSignal': 'signal',
  }).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as Kind])),
);

/** Its kind alone, as the value may be a secret. */
function kindOf(value: unknown): string {
  if (value === null || value === undefined || typeof value === 'number') return String(value);
  if (value instanceof Promise) return 'a promise';
  return isList(value) ? 'a list' : typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

export function checkArgument(name: string, value: unknown, kind: Kind): void {
  if (KINDS[kind](value)) return;
  throw new LpError('usage', `${name} must be ${kind}, not ${kindOf(value)}.`, {
    hint: value instanceof Promise ? 'Await it first.' : 'Correct the call.',
  });
}

export function checkOptions(options: unknown = {}): void {
  checkArgument('The options', options, 'an object');
  for (const [name, value] of Object.entries(options as object))
    if (value !== undefined && Object.hasOwn(OPTIONS, name))
      checkArgument(`The option ${name}`, value, OPTIONS[name] as Kind);
}
