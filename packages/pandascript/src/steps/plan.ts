// Turns an objective or a Markdown test into clauses, and finds what is wrong with them before any step runs.
import { LpError } from '@lp/core/base';
import type { Secrets } from '@lp/core/tools';
import { ScriptError } from '../lp/error.js';
import { type Clause, needsModel } from './clause.js';
import { isMarkdownTest, readMarkdownTest } from './markdown-test.js';
import { parseObjective } from './objective.js';

export interface PlanOptions {
  /** A page to open first. */
  url?: string;
  /** The browser is attached, and may show a page already. */
  cdpEndpoint?: string;
}

export type PlannedClause = Clause & {
  /** Where a Markdown test has it. */
  place?: { file: string; line: number; text: string };
};

export interface Plan {
  title: string;
  /** The text of all its steps. */
  source: string;
  auth?: string;
  clauses: PlannedClause[];
  warnings: string[];
}

const PASSWORD_FIELD = /pass ?(?:word|phrase|code)|\bpwd?\b/i;
/** A quotation after the word, a longer word there that has a digit or a symbol, or what a login is made "with". */
const PASSWORDS_IN_PROSE = [
  /\bpassword(?: is|:)? ['"`‘“](.+?)['"`’”](?!\w)/gi,
  /\bpassword(?: is|:)? (?!['"`‘“])(?=\S{4})(\S*[\d!#$%&*@_{]\S*?)[,.;]?(?!\S)/gi,
  /\bas \S+ with (?:the )?password (?!from|that|shown|given|provided)([a-z]{4,})[,.;]?(?!\S)/gi,
];
const VARIABLE = /\{\{\s*([\w.-]+)\s*\}\}/g;

export const variablesIn = (text: string): string[] => [
  ...new Set(Array.from(text.matchAll(VARIABLE), ([, name = '']) => name)),
];

/** The error with the file and line of its clause, where there is one. */
export const placed = (error: LpError, { place }: PlannedClause): LpError =>
  place ? new ScriptError(error, place) : error;

/** The names under which a clause stores values. */
export function namesStoredBy(clause: Clause): string[] {
  if (clause.verb === 'store') return [clause.name];
  if (clause.verb === 'expect') return clause.stores.map(({ name }) => name);
  const [, storing = ''] = (needsModel(clause) && /\bstore\b(.*)/is.exec(clause.text)) || [];
  return Array.from(storing.matchAll(/(?<!\bin )\bas\s+['"‘“`]([\w.-]+)['"’”`]/g), ([, name = '']) => name);
}

function passwordsIn(clause: Clause): string[] {
  if (clause.verb === 'login') return [clause.password];
  if (clause.verb === 'type' || clause.verb === 'set')
    return PASSWORD_FIELD.test(clause.element.name ?? clause.element.css ?? '') ? [clause.value] : [];
  if (!needsModel(clause)) return [];
  return PASSWORDS_IN_PROSE.flatMap((pattern) =>
    Array.from(clause.text.matchAll(pattern), ([, password = '']) => password),
  );
}

/** Makes secrets of the passwords that clauses hold, and throws for a variable that nothing sets. */
export function admitClauses(clauses: readonly PlannedClause[], secrets: Secrets, stored = new Set<string>()): void {
  for (const password of clauses.flatMap(passwordsIn))
    if (!/\$\{?LP_/.test(password) || secrets.get(password)) secrets.addPassword(password);
  for (const clause of clauses) {
    if (needsModel(clause)) for (const name of namesStoredBy(clause)) stored.add(name);
    const unset = variablesIn(clause.text).find((name) => !stored.has(name) && !secrets.get(`{{${name}}}`));
    try {
      if (unset)
        throw new LpError('unset_variable', `{{${unset}}} is not set.`, {
          hint: `Give it with --variables '{"${unset}": "…"}' or --variables-file, or store it in an earlier step.`,
        });
      secrets.expand(clause.text, { keepUnknown: true });
    } catch (error) {
      throw placed(error as LpError, clause);
    }
    for (const name of namesStoredBy(clause)) stored.add(name);
  }
}

function checkOrder(clauses: readonly PlannedClause[], options: PlanOptions): void {
  const refuse = (clause: PlannedClause, problem: string, hint: string) =>
    placed(new LpError('usage', `"${clause.text}" ${problem}.`, { hint }), clause);
  const firstApi = clauses.find(({ verb }) => verb === 'request' || verb === 'expect');
  if (firstApi?.verb === 'expect')
    throw refuse(firstApi, 'has no request before it', 'Put a step such as GET URL above it.');
  const first = clauses.find(
    (clause) => !/^(?:request|expect|pause)$/.test(clause.verb) && !JSON.stringify(clause).includes('"of":"stored"'),
  );
  if (first && first.verb !== 'open' && !needsModel(first) && !options.cdpEndpoint)
    throw refuse(first, 'needs a page, and none is open', 'Start with "Open URL", or give --url.');
}

async function read(target: string): Promise<Plan> {
  if (!isMarkdownTest(target)) return { title: target, source: target, clauses: parseObjective(target), warnings: [] };
  const { title, auth, steps, strays } = await readMarkdownTest(target);
  const clauses = steps.flatMap((place) => parseObjective(place.text).map((clause) => ({ ...clause, place })));
  const warnings = strays.map(
    ({ file, line }) => `${file}:${line} does not run, as it is not a list item. Start it with "- ".`,
  );
  return { title, source: steps.map(({ text }) => text).join('\n'), auth, clauses, warnings };
}

export async function planOf(target: string, options: PlanOptions, secrets: Secrets): Promise<Plan> {
  const plan = await read(target);
  if (plan.clauses.length === 0)
    throw new LpError('usage', 'The objective is empty.', {
      hint: 'Say what to do, such as "Open example.com and verify \'Example\' is visible".',
    });
  if (options.url) {
    plan.clauses.unshift({ verb: 'open', url: options.url, text: `Open ${options.url}` });
    plan.source = `Open ${options.url}\n${plan.source}`;
  }
  // With no page open, "Go to the Pricing page" is no link to click.
  const [first] = plan.clauses;
  if (
    first &&
    !options.cdpEndpoint &&
    (first.verb === 'search' || (first.verb === 'click' && !/^(?:click|tap)/i.test(first.text)))
  )
    plan.clauses[0] = { verb: 'task', text: first.text, place: first.place };
  admitClauses(plan.clauses, secrets);
  checkOrder(plan.clauses, options);
  return plan;
}
