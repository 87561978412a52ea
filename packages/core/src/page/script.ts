import { LpError } from '@lp/base/errors';

/**
 * Runs in the page, so it uses nothing outside itself. A script is tried as a program first, whose last expression is
 * its value. One that uses top-level `await` or `return` is not a program, and runs as the body of an async function.
 */
function runScript(source: string): unknown {
  /** How many of the last places where a statement may start are tried as the start of the result. */
  const LAST_STATEMENTS = 40;
  const run: (text: string) => unknown = Reflect.get(globalThis, 'eval');
  const compiles = (text: string) => {
    try {
      run(`throw 0;${text}`);
    } catch (thrown) {
      return thrown === 0;
    }
  };
  const isLiteral = /^\s*(\{.*\}|(async\s+)?function\s*\(.*\})\s*$/s.test(source);
  if (isLiteral && compiles(`(${source}\n)`)) return run(`(${source}\n)`);
  if (!/\bawait\s*[([]/.test(source) && compiles(source)) return run(source);
  const text = source.replace(/[\s;]+$/, '');
  const starts = [...text.matchAll(/[;}\n]/g)].map((match) => match.index + 1).slice(-LAST_STATEMENTS);
  const wrap = (body: string) => `(async () => {${body}\n})()`;
  const returningFrom = (at: number) => wrap(`${text.slice(0, at)}\nreturn (${text.slice(at)}\n)`);
  const start = [0, ...starts].find((at) => compiles(wrap(text.slice(0, at))) && compiles(returningFrom(at)));
  return run(start === undefined ? wrap(text) : returningFrom(start));
}

/** Compilers such as tsx wrap each named function in a call of their own `__name`, which a page lacks. */
const withoutHelpers = (expression: string): string => `((__name) => ${expression})((fn) => fn)`;

/** An expression that runs a user's script in the page, and gives its value. */
export const scriptExpression = (script: string): string => withoutHelpers(`(${runScript})(${JSON.stringify(script)})`);

/** An expression that tells whether a user's script gives a truthy value. A function is called. */
export const truthExpression = (script: string): string =>
  `Promise.resolve(${scriptExpression(script)}).then((value) => typeof value === 'function' ? value() : value).then(Boolean)`;

function checkArgumentValue(_key: string, value: unknown): unknown {
  const isLost =
    ['function', 'symbol', 'bigint'].includes(typeof value) ||
    value instanceof Map ||
    value instanceof Set ||
    value instanceof RegExp ||
    value instanceof Promise;
  if (!isLost) return value;
  throw new LpError('usage', 'The argument of evaluate holds a value that JSON cannot carry.', {
    hint: 'Pass plain objects, lists, strings, numbers and booleans.',
  });
}

/** A script that calls a user's function with an argument. */
export function callOf(fn: (argument: never) => unknown, argument: unknown): string {
  const source = String(fn);
  if (/\{\s*\[native code\]\s*\}$/.test(source))
    throw new LpError('usage', 'A bound or built-in function has no source to send to the page.', {
      hint: 'Write the function in place.',
    });
  const isMethod = /^(?:async\s+)?(?!function\b|async\b)[\w$]+\s*\(/.test(source);
  const callee = isMethod ? `Object.values({${source}\n})[0]` : `(${source}\n)`;
  const json = JSON.stringify(argument, checkArgumentValue);
  const given = json === undefined ? '' : `JSON.parse(${JSON.stringify(json)})`;
  return withoutHelpers(`${callee}(${given})`);
}
