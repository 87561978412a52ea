// Turns the command's arguments into the pages and flows to play.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { LpError, messageOf, readTextFile } from '@lp/core/base';

/** Each step's name, with the number of its arguments. They are methods of `Page`. */
const ARITY = { click: 1, hover: 1, fill: 2, press: 2, selectOption: 2, waitForSelector: 1, back: 0 } as const;

export type Step =
  | ['click' | 'hover' | 'waitForSelector', string]
  | ['fill' | 'selectOption', string, string]
  | ['press', string | null, string]
  | ['back'];

export interface Case {
  name: string;
  /** An app has a flow; a page is only read. */
  kind: 'app' | 'page';
  /** The folder to serve. Absent when `url` is absolute. */
  root?: string;
  url: string;
  steps: Step[];
}

const FLOW_FILE = 'flow.json';
const FLOW_VERSION = 1;
const MAX_FILE_BYTES = 10 * 1024 * 1024;

const isUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);
const isPage = (path: string): boolean => /\.html?$/i.test(path);
const remote = (url: string): Case => ({ name: url, kind: 'page', url, steps: [] });

function localPage(root: string, file: string): Case {
  const parts = relative(root, file).split(sep);
  return { name: parts.join('/'), kind: 'page', root, url: `/${parts.map(encodeURIComponent).join('/')}`, steps: [] };
}

/** The same page, served from a folder further up. */
export function servedFrom(folder: string, page: Case): Case {
  if (page.root === undefined || page.kind === 'app') return page;
  const [root, file] = [resolve(folder), join(page.root, decodeURIComponent(page.url))];
  if (relative(root, file).startsWith('..'))
    throw new LpError('usage', `${file} is not inside ${folder}.`, {
      hint: 'Give --root a folder that holds every page.',
    });
  return localPage(root, file);
}

function isStep(step: unknown): step is Step {
  if (!Array.isArray(step)) return false;
  const [name, ...args] = step;
  return (
    Object.hasOwn(ARITY, name) &&
    args.length === ARITY[name as Step[0]] &&
    args.every((arg, index) => typeof arg === 'string' || (name === 'press' && index === 0 && arg === null))
  );
}

async function readApp(root: string): Promise<Case> {
  const path = join(root, FLOW_FILE);
  const refuse = (why: string, hint = 'Write it as {"version": 1, "steps": [["click", "#id"]]}.') =>
    new LpError('bad_file', `${path} ${why}.`, { hint });
  const { text } = await readTextFile(path, { what: 'flow', maxBytes: MAX_FILE_BYTES });
  let flow: { version?: unknown; steps?: unknown } | null;
  try {
    flow = JSON.parse(text);
  } catch (error) {
    throw refuse(`is not JSON: ${messageOf(error)}`);
  }
  if (typeof flow?.version === 'number' && flow.version > FLOW_VERSION)
    throw refuse(`has version ${flow.version}, and this lp-bench reads up to ${FLOW_VERSION}`, 'Update @lp/bench.');
  if (flow?.version !== FLOW_VERSION || !Array.isArray(flow.steps)) throw refuse('needs a version and a list of steps');
  const bad = flow.steps.findIndex((step) => !isStep(step));
  if (bad >= 0)
    throw refuse(
      `has a bad step ${bad + 1}: ${JSON.stringify(flow.steps[bad])}`,
      `A step is one of ${Object.keys(ARITY).join(', ')}, followed by its arguments as strings.`,
    );
  return { name: basename(root), kind: 'app', root, url: '/', steps: flow.steps };
}

async function readFolder(root: string, folder: string): Promise<Case[]> {
  if (existsSync(join(folder, FLOW_FILE))) return [await readApp(folder)];
  const cases: Case[] = [];
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => a.name.localeCompare(b.name))) {
    const path = join(folder, entry.name);
    if (entry.name === 'node_modules' || entry.name.startsWith('.')) continue;
    if (entry.isDirectory()) cases.push(...(await readFolder(root, path)));
    else if (isPage(path)) cases.push(localPage(root, path));
  }
  return cases;
}

async function readUrlList(path: string): Promise<Case[]> {
  const { text } = await readTextFile(path, { what: 'URL list', maxBytes: MAX_FILE_BYTES });
  return text.split('\n').flatMap((raw, index) => {
    const line = raw.trim();
    if (!line || line.startsWith('#')) return [];
    if (isUrl(line)) return [remote(line)];
    throw new LpError('bad_url', `Line ${index + 1} of ${path} is not an http or https URL: ${line.slice(0, 80)}`, {
      hint: 'Put one URL on each line. Blank lines and lines that start with # are skipped.',
    });
  });
}

/** A source is a URL, an HTML file, a list of URLs, or a folder of pages and apps. */
export async function findCases(sources: readonly string[]): Promise<Case[]> {
  const hint = 'Give a URL, an HTML file, a file of URLs, or a folder of pages and apps.';
  const cases: Case[] = [];
  for (const source of sources) {
    const path = resolve(source);
    const before = cases.length;
    if (isUrl(source)) cases.push(remote(source));
    else if (!existsSync(path)) throw new LpError('bad_file', `${source} does not exist.`, { hint });
    else if (statSync(path).isDirectory()) cases.push(...(await readFolder(path, path)));
    else if (isPage(path)) cases.push(localPage(dirname(path), path));
    else cases.push(...(await readUrlList(path)));
    if (cases.length === before) throw new LpError('bad_file', `${source} holds no page, app or URL.`, { hint });
  }
  return cases;
}
