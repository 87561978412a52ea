// Which files a model may name.
import { lstat, realpath } from 'node:fs/promises';
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep, win32 } from 'node:path';
import { LpError } from '@lp/base/errors';
import { isReplaceable } from '../files/ownership.js';

/** Programs run or trust what is in these, so a model writes nothing there. */
const CLOSED_FOLDERS = ['.git', '.lp', 'node_modules'];

const refuse = (path: string, why: string, hint: string) =>
  new LpError('path_refused', `The path ${JSON.stringify(path)} ${why}.`, { hint });

/** Follows links in as much of the path as exists. Undefined for a link to nothing, which could lead anywhere. */
async function realPathOf(path: string): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined);
  if (real || dirname(path) === path) return real;
  if (await lstat(path).catch(() => undefined)) return undefined;
  const folder = await realPathOf(dirname(path));
  return folder && join(folder, basename(path));
}

/** The real place of `path`, which must be inside `root` after every link is followed. */
export async function resolveInside(
  root: string,
  path: string,
  what: string,
): Promise<{ real: string; inside: string }> {
  const realRoot = await realpath(root).catch(() => resolve(root));
  const real = path.includes('\0') ? undefined : await realPathOf(resolve(root, path));
  const inside = real && relative(realRoot, real);
  if (real && inside && inside.split(sep)[0] !== '..' && !isAbsolute(inside)) return { real, inside };
  throw refuse(path, `does not lead to a file inside the ${what}`, `Name a file under ${realRoot}.`);
}

/** Where a model may write `path`: under the working folder, and with one of these extensions. */
export async function writablePath(workdir: string, path: string, extensions: readonly string[]): Promise<string> {
  // Both systems' rules apply everywhere, so that a recorded path means the same on each.
  if (win32.isAbsolute(path) || path.includes(':') || path.split(/[\\/]/).includes('..'))
    throw refuse(path, 'is not a plain relative path', 'Give a path relative to the working folder, without "..".');
  const { real, inside } = await resolveInside(workdir, path, 'working folder');
  const closed = inside.split(sep).find((part) => CLOSED_FOLDERS.includes(part.toLowerCase()));
  if (closed) throw refuse(path, `is inside ${closed}`, 'Choose another folder.');
  if (!extensions.includes(extname(real).toLowerCase()))
    throw refuse(path, `is not a ${extensions.join(' or ')} file`, `End the name with ${extensions.join(' or ')}.`);
  return real;
}

/** Where a model may write `path` whole. Afterwards, `markAsOwn` lets it do so again. */
export async function replaceablePath(workdir: string, path: string, extensions: readonly string[]): Promise<string> {
  const file = await writablePath(workdir, path, extensions);
  if (await isReplaceable(workdir, file)) return file;
  throw refuse(path, 'exists, and lp did not write it or it has been edited since', 'Choose a new file name.');
}
