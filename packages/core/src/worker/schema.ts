// The HTTP API's shapes. They check requests, and they are its OpenAPI description.

import { ENGINES } from '@lp/web/engine/contract';
import * as z from 'zod';
import { DUMPS } from '../fetch/types.js';

export const MAX_URLS = 100;

export const fetchRequest = z.strictObject({
  url: z.string().optional().describe('The page to read. The answer is its row.'),
  urls: z
    .array(z.string())
    .min(1)
    .max(MAX_URLS)
    .optional()
    .describe('In place of `url`. The answer has a row a line, as each finishes.'),
  dump: z.enum(DUMPS).optional().describe('What `content` holds. Markdown by default, unless `extract` is given.'),
  main: z.boolean().optional().describe('Limits Markdown to the main article.'),
  select: z.string().optional().describe('Dumps only the elements that match this selector.'),
  omit: z.string().optional().describe('Leaves the elements that match this selector out of the dump.'),
  linkTargets: z.boolean().optional().describe('False writes links and images in Markdown as their text alone.'),
  extract: z
    .union([z.record(z.string(), z.unknown()), z.string()])
    .optional()
    .describe('An extract schema. Its result is `data`.'),
  links: z.boolean().optional().describe("Adds the page's links."),
  waitSelector: z.string().optional().describe('Waits for this element before reading.'),
  waitScript: z.string().optional().describe('Waits until this JavaScript is truthy.'),
  screenshot: z
    .union([z.boolean(), z.literal('fullPage')])
    .optional()
    .describe('Adds a PNG, in base64.'),
  pdf: z.boolean().optional().describe('Adds a PDF, in base64.'),
  engine: z
    .enum(['auto', ...ENGINES])
    .optional()
    .describe('Pins an engine, unless the server has pinned one.'),
  timeout: z.number().positive().optional().describe("Milliseconds for each page, up to the server's own limit."),
});

export type FetchRequest = z.infer<typeof fetchRequest>;

export const errorBody = z.object({ code: z.string(), message: z.string(), hint: z.string() });

export const fetchRow = z.object({
  input: z.string(),
  url: z.string().describe('After redirects.'),
  status: z.number().nullable().describe("The page's HTTP status, or null when no response came."),
  engine: z.enum(ENGINES),
  escalations: z.array(z.object({ from: z.enum(ENGINES), to: z.enum(ENGINES), reason: z.string() })),
  warnings: z.array(z.string()),
  ms: z.number(),
  content: z.string().optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  links: z.array(z.string()).optional(),
  screenshot: z.string().optional(),
  pdf: z.string().optional(),
  retryAfter: z.string().optional().describe("The page's Retry-After header, on an error status."),
  error: errorBody.optional(),
});

export type Row = z.infer<typeof fetchRow>;
