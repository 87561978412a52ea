import { LpError } from '@lp/base/errors';
import type { ExtractSchema } from '@lp/web/read/types';
import * as z from 'zod';
import { inlineUrl, maxBytes, requireTarget, target, targetOf } from './fields.js';
import { defineTool } from './tool.js';

export const readTools = [
  defineTool({
    name: 'tree',
    aliases: ['semantic_tree'],
    description: 'Outline of the page. A line starts with its backendNodeId, and [i] marks a control.',
    input: z.object({
      ...inlineUrl,
      ...target,
      controls: z.boolean().optional().describe('Only controls'),
      match: z.string().optional().describe('Only nodes with this text'),
      maxDepth: z.int().min(0).optional(),
      maxBytes,
    }),
    effect: 'read',
    loadsUrl: true,
    step: { lines: [{ usage: 'TREE', summary: 'Print the semantic tree', prints: true }], event: 'snapshot' },
    narrow: 'narrow it with match, controls or backendNodeId',
    async run({ page, options }, { controls, match, maxDepth, ...args }) {
      const text = await page.tree({ ...options, target: targetOf(args), controls, match, maxDepth });
      return { text: text.trim() ? text : 'Nothing matches.' };
    },
  }),
  defineTool({
    name: 'markdown',
    description: 'The page or an element as Markdown.',
    input: z.object({ ...inlineUrl, ...target, main: z.boolean().optional().describe('Only the article'), maxBytes }),
    effect: 'read',
    loadsUrl: true,
    step: { lines: [{ usage: 'MARKDOWN', summary: 'Print the page as Markdown', prints: true }] },
    narrow: 'narrow it with main or selector',
    run: async ({ page, options }, args) => ({
      text: await page.markdown({ ...options, target: targetOf(args), main: args.main }),
    }),
  }),
  defineTool({
    name: 'html',
    description: 'The page or an element as HTML.',
    input: z.object({ ...inlineUrl, ...target, maxBytes }),
    effect: 'read',
    loadsUrl: true,
    narrow: 'narrow it with selector',
    run: async ({ page, options }, args) => ({ text: await page.html({ ...options, target: targetOf(args) }) }),
  }),
  defineTool({
    name: 'extract',
    description:
      'JSON by CSS selectors. Schema: {"title":"h1","tags":[".tag"],"rows":[{"selector":"tr","limit":5,"fields":{"url":{"selector":"a","attr":"href"}}}]}',
    input: z.object({
      schema: z.union([z.string(), z.record(z.string(), z.unknown())]),
      ...inlineUrl,
      save: z.string().optional(),
    }),
    effect: 'read',
    recorded: true,
    loadsUrl: true,
    step: {
      lines: [
        {
          usage: "EXTRACT 'schema'",
          summary: 'Print data from the page as one line of JSON',
          isBlock: true,
          prints: true,
        },
      ],
      details: ['save'],
    },
    narrow: 'add a limit to the schema',
    async run({ page, options, context }, { schema, save }) {
      const data = await page.extract(schema as ExtractSchema | string, options);
      if (save) context.store[save] = context.secrets.maskValue(data);
      return save ? { text: '' } : { data };
    },
  }),
  defineTool({
    name: 'links',
    description: 'The URL of every link.',
    input: z.object(inlineUrl),
    effect: 'read',
    loadsUrl: true,
    dataName: 'links',
    narrow: 'use findElement',
    async run({ page, options }) {
      const data = await page.links(options);
      return { text: data.map((link) => link.href).join('\n'), data };
    },
  }),
  defineTool({
    name: 'structuredData',
    description: 'JSON-LD, OpenGraph, microdata and meta tags.',
    input: z.object(inlineUrl),
    effect: 'read',
    loadsUrl: true,
    run: async ({ page, options }) => ({ data: await page.structuredData(options) }),
  }),
  defineTool({
    name: 'detectForms',
    description: 'Every form with its fields.',
    input: z.object(inlineUrl),
    effect: 'read',
    loadsUrl: true,
    run: async ({ page, options }) => ({ data: await page.detectForms(options) }),
  }),
  defineTool({
    name: 'interactiveElements',
    description: 'Every control with its attributes.',
    input: z.object(inlineUrl),
    effect: 'read',
    loadsUrl: true,
    narrow: 'use findElement',
    run: async ({ page, options }) => ({ data: await page.interactiveElements(options) }),
  }),
  defineTool({
    name: 'findElement',
    description: 'Find controls by role, part of their name, or both.',
    input: z.object({ role: z.string().optional(), name: z.string().optional(), url: inlineUrl.url }),
    effect: 'read',
    loadsUrl: true,
    async run({ page, options }, { role, name }) {
      if (!role && !name)
        throw new LpError('usage', 'findElement needs a role or a name.', { hint: 'Give either, or both.' });
      return { data: await page.findElement({ role, name }, options) };
    },
  }),
  defineTool({
    name: 'nodeDetails',
    description: "An element's attributes, state and unique selector.",
    input: z.object(target),
    effect: 'read',
    run: async ({ page, options }, args) => ({ data: await page.nodeDetails(requireTarget(args), options) }),
  }),
  defineTool({
    name: 'more',
    description: 'The next part of the last result that was cut.',
    input: z.object({ maxBytes }),
    effect: 'read',
    run({ context }) {
      const { rest = { text: 'Nothing is left.' } } = context;
      context.rest = undefined;
      return rest;
    },
  }),
];
