// Loads a workflow's TypeScript with no build step.
import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { type ErrorCode, LpError, messageOf, readTextFile } from '@lp/core/base';
import type { Jiti } from 'jiti';
import { isWorkflowObject, type Workflow } from './define.js';
import * as entry from './index.js';

/** What lp stands in for, where the workflow's folder has not installed it. */
const SUPPLIED: Record<string, () => Promise<unknown>> = {
  zod: () => import('zod'),
  'zod/v4': () => import('zod'),
  playwright: () => import('playwright-core'),
  'playwright-core': () => import('playwright-core'),
  '@lp/core': () => import('@lp/core'),
  '@lp/core/tools': () => import('@lp/core/tools'),
  '@lp/pandascript': () => import('../index.js'),
};

/** Libretto's other exports, which fail by name when they are called. */
const MISSING_HELPERS = [
  'extractFromPage',
  'attemptWithRecovery',
  'popupRecoveryAction',
  'computerUseRecoveryAction',
  'librettoAuthenticate',
];

async function librettoModule(installed: Jiti): Promise<object> {
  if (installed.esmResolve('libretto', { try: true }))
    return { ...(await installed.import<object>('libretto')), workflow: entry.workflow, pause: entry.pause };
  const refuse = (name: string) => () => {
    throw new LpError('bad_script', `lp has no ${name}().`, {
      hint: "Install libretto in the workflow's folder to use its helpers, or take the call out.",
    });
  };
  return { ...Object.fromEntries(MISSING_HELPERS.map((name) => [name, refuse(name)])), ...entry };
}

/** What a workflow or a piece of Playwright code threw, with its line in `file`. */
export function describeFailure(thrown: unknown, code: ErrorCode, hint: string, file?: string): LpError {
  const stack = thrown instanceof Error ? (thrown.stack ?? '') : '';
  const line = file && Number.parseInt(stack.split(`${realpathSync(file)}:`)[1] ?? '', 10);
  const message = stripVTControlCharacters(messageOf(thrown)).trimEnd();
  const placed = line ? `${relative('.', file)}:${line}: ${message}` : message;
  if (thrown instanceof LpError) return new LpError(thrown.code, placed, thrown);
  if (message.includes('net::ERR_BLOCKED_BY_CLIENT'))
    return new LpError('blocked', placed, { hint: 'A flag such as --read-only or --allow-hosts refused the request.' });
  if (message.includes('net::ERR_'))
    return new LpError('connection', placed, { hint: 'Check the address, and that the server is running.' });
  return new LpError(code, placed, { hint });
}

/** A file that exports a workflow names one, or hands on what another file made. */
const mayExportWorkflow = (source: string): boolean =>
  /\bexports?\b/.test(source) && /workflow\w*\s*[(<]|\bexport\s+default\b|\bexport\b[^;]*\bfrom\s*['"]/i.test(source);

const noWorkflow = (file: string) =>
  new LpError('bad_script', `${file} has no workflow as its default export.`, {
    hint: "Write: export default workflow('name', async ({ page }, input) => { … }); Run any other program with node or tsx.",
  });

export async function loadWorkflow(
  file: string,
  options: { tsconfig?: string; maxBytes?: number } = {},
): Promise<Workflow> {
  const { text } = await readTextFile(file, { what: 'workflow', maxBytes: options.maxBytes });
  // Loading a file runs it, and an ordinary program would have done its work by the time it was refused.
  if (!mayExportWorkflow(text)) throw noWorkflow(file);
  const path = realpathSync(file);
  const parent = pathToFileURL(path).href;
  const { createJiti } = await import('jiti');
  const installed = createJiti(parent, { fsCache: false });
  // `pause` and `extract` work only in the copy that runs the workflow, so an installed one is passed over.
  const virtualModules: Record<string, unknown> = { '@lp/pandascript/workflow': entry };
  const supply = (name: string, load: () => Promise<unknown>) =>
    Object.defineProperty(virtualModules, name, { enumerable: true, get: load });
  supply('libretto', () => librettoModule(installed));
  for (const [name, load] of Object.entries(SUPPLIED))
    if (!installed.esmResolve(name, { try: true })) supply(name, load);

  let exported: Record<string, unknown>;
  try {
    const tsconfigPaths = options.tsconfig ?? true;
    const jiti = createJiti(parent, {
      fsCache: false,
      moduleCache: false,
      interopDefault: false,
      tsconfigPaths,
      virtualModules,
    });
    exported = Object(await jiti.evalModule(text, { filename: path, async: true, forceTranspile: true }));
  } catch (thrown) {
    const hint = 'Fix the file and run it again.';
    const [, problem, where = '', line] = /^\w+: (.*?)\s*\n (.*):(\d+):\d+$/s.exec(messageOf(thrown)) ?? [];
    if (problem) throw new LpError('bad_script', `${relative('.', where)}:${line}: ${problem}`, { hint });
    if (thrown instanceof Error) thrown.message = thrown.message.replace(/\nRequire stack:.*/s, '');
    throw describeFailure(thrown, 'bad_script', hint, file);
  }
  const [only, another] = new Set(Object.values(exported).filter(isWorkflowObject));
  if (isWorkflowObject(exported.default)) return exported.default;
  if (only && !another) return only;
  throw noWorkflow(file);
}
