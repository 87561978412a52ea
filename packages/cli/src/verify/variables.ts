import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { LpError, parseJsonFile, readTextFile } from '@lp/core/base';
import type { Command } from 'commander';

export interface VariableFlags {
  variables?: string;
  variablesFile?: string;
  workdir?: string;
}

export type Variables = Record<string, { value: string; secret: boolean }>;

const MAX_FILE_BYTES = 1024 * 1024;
const PASSWORD_NAME = /pass(?:word|phrase)$/i;
const SHAPE = 'Give each as "name": "text", or as "name": {"value": "text", "secret": true}.';

export const addVariableFlags = (command: Command): Command =>
  command
    .option('--variables <json>', 'values for {{name}}; {"value": …, "secret": true} hides one')
    .option('--variables-file <file>', 'the same, from a JSON file');

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** No message quotes a value, since it may be a secret. */
export function parseVariables(text: string, source: string): Variables {
  const refuse = (problem: string, hint = SHAPE) => new LpError('usage', `${source}: ${problem}.`, { hint });
  parseJsonFile(text, source);
  // A number is typed as it was written: 1.10 stays 1.10, and a long one keeps its digits.
  const entries: unknown = JSON.parse(
    text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) => (token.startsWith('"') ? token : `"${token}"`)),
  );
  if (!isRecord(entries)) throw refuse('the variables are not a JSON object');

  const read = ([name, entry]: [string, unknown]): [string, Variables[string]] => {
    if (!/^[\w.-]+$/.test(name)) throw refuse(`"${name}" is not a variable name`, 'Use letters, digits, _, . and -.');
    const {
      value,
      secret = PASSWORD_NAME.test(name),
      description: _,
      ...others
    } = isRecord(entry) ? entry : { value: entry };
    const [unknown] = Object.keys(others);
    if (unknown !== undefined) throw refuse(`"${name}" has the unknown field "${unknown}"`);
    if (typeof value !== 'string' && typeof value !== 'boolean')
      throw refuse(`"${name}" has no text or number as its value`);
    if (typeof secret !== 'boolean') throw refuse(`"secret" of "${name}" is neither true nor false`);
    return [name, { value: String(value), secret }];
  };
  return Object.fromEntries(Object.entries(entries).map(read));
}

async function filesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(folder, name));
}

/** Later sources win: BrowserBash's two folders, `.lp/variables`, `--variables-file`, then `--variables`. */
export async function loadVariables({ variables, variablesFile, workdir = '.' }: VariableFlags): Promise<Variables> {
  const roots = [
    process.env.BROWSERBASH_HOME ?? join(homedir(), '.browserbash'),
    join(workdir, '.browserbash'),
    join(workdir, '.lp'),
  ];
  const files = (await Promise.all(roots.map((root) => filesIn(join(root, 'variables'))))).flat();
  let all: Variables = {};
  for (const file of variablesFile ? [...files, variablesFile] : files) {
    const { text } = await readTextFile(file, { what: 'variables file', maxBytes: MAX_FILE_BYTES });
    all = { ...all, ...parseVariables(text, file) };
  }
  return variables === undefined ? all : { ...all, ...parseVariables(variables, '--variables') };
}
