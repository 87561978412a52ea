import { isCredentialCookie } from '@lp/base/secrets/redact';
import { MASK } from '@lp/base/secrets/secrets';
import type { Cookie } from '@lp/net/types';
import * as z from 'zod';
import { defineTool } from './tool.js';

const lineOf = ({ name, value, domain, path, secure, httpOnly }: Cookie): string =>
  `${name}=${value}; domain=${domain}; path=${path}${secure ? '; Secure' : ''}${httpOnly ? '; HttpOnly' : ''}`;

export const stateTools = [
  defineTool({
    name: 'getUrl',
    description: 'The current URL.',
    input: z.object({}),
    effect: 'read',
    run: ({ page }) => ({ text: page.getUrl() }),
  }),
  defineTool({
    name: 'getCookies',
    description: 'Cookies of this page, of a URL, or all.',
    input: z.object({ url: z.string().optional(), all: z.boolean().optional() }),
    effect: 'read',
    async run({ page, caller, context }, filter) {
      const masks = caller === 'model' || context.options.masksLogins;
      const cookies = await page.getCookies(filter);
      const data = cookies.map((cookie) => (masks && isCredentialCookie(cookie) ? { ...cookie, value: MASK } : cookie));
      const none = filter.url && !filter.all ? `No cookies for ${filter.url}.` : 'No cookies.';
      return { text: data.map(lineOf).join('\n') || none, data };
    },
  }),
  defineTool({
    name: 'getEnv',
    description: 'List the LP_* variables, or read one that is not secret.',
    input: z.object({ name: z.string().optional() }),
    effect: 'read',
    literalArguments: ['name'],
    revealsSecrets: true,
    run({ context: { secrets }, caller }, args) {
      const name = args.name?.replace(/^\$/, '');
      if (name) {
        const entry = secrets.get(`$${name}`);
        if (!entry) return { text: `Environment variable '${name}' is not set` };
        if (entry.secret && caller !== 'person')
          return { text: `${name} is set and secret. Give $${name} as the value of fill.` };
        return { text: name.endsWith('_TOTP') ? secrets.expand(`$${name}`) : entry.value };
      }
      const names = secrets.placeholders().flatMap((placeholder) => /^\$(.*)/.exec(placeholder)?.[1] ?? []);
      if (!names.length) return { text: 'No LP_* environment variables are set.' };
      return { text: [`LP_* environment variables (${names.length}):`, ...names].join('\n  ') };
    },
  }),
  defineTool({
    name: 'consoleLogs',
    description: 'Console messages since the last call.',
    input: z.object({}),
    effect: 'read',
    run({ page }) {
      const data = page.consoleLogs();
      return { text: data.map(({ level, text }) => `[${level}] ${text}`).join('\n') || 'No console messages.', data };
    },
  }),
];
