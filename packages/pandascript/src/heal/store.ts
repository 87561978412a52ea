// The file of fingerprints that lies beside a script.
import { existsSync } from 'node:fs';
import { LpError, parseJsonFile, readTextFile, type Secrets, writeAtomic } from '@lp/core/base';
import * as z from 'zod/mini';
import { fingerprintPath } from '../lp/file.js';
import { commandFor, type Step } from '../lp/step.js';
import { hasPlaceholder } from '../run/check.js';
import type { DataFingerprint } from './data.js';
import { type Fingerprint, REGIONS, withoutTokens } from './fingerprint.js';
import { type Field, fieldsOf } from './schema.js';

const VERSION = 1;

export interface Print {
  /** The path of the page, with numbers left out. Without one, it holds on any page. */
  page?: string;
  element?: Fingerprint;
  data?: DataFingerprint;
}

/** By key, one for each time that the script has that key. */
export type Prints = Record<string, (Print | null)[]>;

const texts = z.array(z.string());
const text = z.optional(z.string());
const element = z.object({
  kind: z.enum(['text', 'password', 'checkbox', 'radio', 'select', 'file', 'press', 'other']),
  tag: z.string(),
  role: z.string(),
  name: z.string(),
  attributes: z.record(z.string(), z.string()),
  twins: z.number(),
  anchor: text,
  beside: texts,
  reach: z.number(),
  item: text,
  heading: text,
  form: text,
  region: z.optional(z.enum(REGIONS)),
  telling: z.array(z.enum(['heading', 'form'])),
  others: texts,
});
const data = z.object({
  tag: z.string(),
  names: z.array(texts),
  caption: text,
  before: z.string(),
  place: z.string(),
  outline: z.string(),
  shape: z.string(),
  isAlone: z.boolean(),
  sharedWith: z.optional(z.enum(['tag', 'other'])),
  samples: texts,
  others: texts,
});
const print = z.object({ page: z.string(), element: z.optional(element), data: z.optional(data) });
const file = z.object({ version: z.number(), targets: z.record(z.string(), z.array(z.nullable(print))) });

export function pageKeyOf(url: string, secrets: Secrets): string {
  const path = URL.canParse(url) ? new URL(url).pathname : url;
  return withoutTokens(secrets.mask(path))
    .replace(/[^/]*\d[^/]*/g, '*')
    .replace(/(?<=.)\/$/, '');
}

export const fieldKey = ({ name, selector }: Pick<Field, 'name' | 'selector'>): string =>
  `EXTRACT ${name}: ${selector}`;

/** The key of a step that acts on one element. WAIT and ASSERT have none, nor has a selector that varies by run. */
export function elementKey(step: Step): string | undefined {
  const selector = step.selector;
  const isCheck = commandFor(step).call.effect === 'read';
  return selector && !isCheck && !hasPlaceholder(selector) ? `${step.command} ${selector}` : undefined;
}

export function keysOf(step: Step): string[] {
  const within = (fields: Field[]): string[] => fields.flatMap((field) => [fieldKey(field), ...within(field.fields)]);
  return step.schema ? within(fieldsOf(step.schema)) : [elementKey(step) ?? []].flat();
}

export async function readPrints(script: string): Promise<Prints> {
  const path = fingerprintPath(script);
  if (!existsSync(path)) return {};
  const stored = parseJsonFile((await readTextFile(path, { what: 'fingerprint file' })).text, path);
  if (Object(stored).version > VERSION)
    throw new LpError('bad_file', `${path} was written by a newer lp.`, { hint: 'Upgrade lp, or delete the file.' });
  const parsed = file.safeParse(stored);
  if (parsed.success) return parsed.data.targets;
  throw new LpError('bad_file', `${path} does not hold fingerprints.`, {
    hint: 'Delete it. The next run that passes under --self-heal writes it again.',
  });
}

/** One line for each key, so that a change reads well in a diff. */
export function printPrints(prints: Prints, secrets: Secrets): string {
  const lines = Object.entries(prints).map(([key, list]) => {
    // A text can turn out to be a secret after it was noted, when it is typed into a password field.
    const masked = list.map(
      (each) =>
        each && {
          ...each,
          element: each.element && {
            ...secrets.maskValue(each.element),
            kind: each.element.kind,
            region: each.element.region,
            telling: each.element.telling,
          },
        },
    );
    return `\n    ${JSON.stringify(secrets.mask(key))}: ${JSON.stringify(masked)}`;
  });
  return `{\n  "version": ${VERSION},\n  "targets": {${lines.join(',')}\n  }\n}\n`;
}

export const writePrints = (script: string, prints: Prints, secrets: Secrets): Promise<void> =>
  writeAtomic(fingerprintPath(script), printPrints(prints, secrets));
