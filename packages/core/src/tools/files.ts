import { dirname, resolve } from 'node:path';
import { LpError } from '@lp/base/errors';
import { writeAtomic } from '@lp/base/files/atomic';
import { makeFolder } from '@lp/base/files/folder';
import * as z from 'zod';
import { markAsOwn } from '../files/ownership.js';
import { act, named } from './actions/act.js';
import { requireTarget, target, targetOf } from './fields.js';
import { refusePictureOfSecrets } from './guards.js';
import { replaceablePath, resolveInside } from './paths.js';
import { defineTool, type ToolCall } from './tool.js';

async function uploadablePath({ caller, context }: ToolCall, path: string): Promise<string> {
  const { workdir = '.', uploadDir } = context.options;
  if (caller !== 'model') return resolve(workdir, path);
  if (uploadDir) return (await resolveInside(uploadDir, path, 'upload folder')).real;
  throw new LpError('path_refused', 'Uploads are turned off.', {
    hint: 'The user can allow them by starting lp with --upload-dir FOLDER.',
  });
}

export const fileTools = [
  defineTool({
    name: 'upload',
    description: 'Put files from the upload folder into a file input, or give them to the button that opens one.',
    input: z.object({ ...target, path: z.union([z.string(), z.array(z.string())]) }),
    effect: 'write',
    recorded: true,
    step: {
      lines: [
        {
          usage: "UPLOAD 'selector' 'path'",
          summary: 'Choose a file for a file input, or for a button that opens one',
        },
      ],
      playwright: ({ path }) => ['setInputFiles', path],
    },
    async run(call, args) {
      const element = requireTarget(args);
      const paths = await Promise.all([args.path].flat().map((path) => uploadablePath(call, path)));
      return act(
        call,
        () => call.page.upload(element, paths, call.options),
        () => `Attached ${[call.typed.path].flat().join(', ')} ${named(call)}`,
        { quiet: true },
      );
    },
  }),
  defineTool({
    name: 'screenshot',
    description: 'A PNG of the page or an element, returned or saved to path. It starts Chromium, so prefer tree.',
    input: z.object({ ...target, fullPage: z.boolean().optional(), path: z.string().optional() }),
    effect: 'browse',
    recorded: ({ path }) => path !== undefined,
    step: {
      lines: [{ usage: "SCREENSHOT 'path'", summary: 'Save a PNG of the page' }],
      details: ['selector', 'fullPage'],
      playwright: ({ path, fullPage, selector }) => ['screenshot', { path, fullPage: selector ? undefined : fullPage }],
    },
    async run(call, { path, fullPage, ...args }) {
      const { page, options, caller, context } = call;
      const { workdir = '.' } = context.options;
      const file =
        path && (caller === 'model' ? await replaceablePath(workdir, path, ['.png']) : resolve(workdir, path));
      await refusePictureOfSecrets(call);
      const bytes = await page.screenshot({ ...options, target: targetOf(args), fullPage });
      if (!file) return { text: `Screenshot of ${page.url}`, images: [{ mimeType: 'image/png', bytes }] };
      makeFolder(dirname(file));
      await writeAtomic(file, bytes);
      if (caller === 'model') await markAsOwn(workdir, file);
      return { text: `Saved a screenshot to ${file}`, data: { path: file } };
    },
  }),
];
