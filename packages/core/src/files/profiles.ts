import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LpError } from '@lp/base/errors';
import { writeAtomic } from '@lp/base/files/atomic';
import { stateDir, stateRoot } from '@lp/base/files/state';
import { parseJsonFile, readTextFile } from '@lp/base/files/text';
import { toCookie } from '@lp/net/cookie-fields';
import type { StorageState } from '../page/types.js';

const PROFILE_VERSION = 1;

/** A saved login: a Playwright storage state, with the User-Agent that the site saw. */
export interface Profile extends StorageState {
  userAgent?: string;
}

function fileNameOf(name: string): string {
  if (/^\w[\w.-]{0,63}$/.test(name)) return `${name}.json`;
  throw new LpError('usage', `"${name}" cannot be the name of a profile.`, {
    hint: 'Use up to 64 letters, digits, dots, dashes and underscores.',
  });
}

const isListOf = (list: unknown, isMember: (member: Record<string, unknown>) => boolean): boolean =>
  Array.isArray(list) && list.every((member) => isMember(Object(member)));
const isValue = ({ name, value }: Record<string, unknown>): boolean =>
  typeof name === 'string' && typeof value === 'string';
const isStore = ({ name, indexes, records }: Record<string, unknown>): boolean =>
  typeof name === 'string' && Array.isArray(indexes) && Array.isArray(records);
const isDatabase = ({ name, version, stores }: Record<string, unknown>): boolean =>
  typeof name === 'string' && Number(version) >= 1 && isListOf(stores, isStore);
const AREAS = { localStorage: isValue, sessionStorage: isValue, indexedDB: isDatabase };

function checkOrigins(origins: unknown[], path: string): void {
  for (const [index, entry] of origins.entries()) {
    const fields: Record<string, unknown> = Object(entry);
    const [area] = Object.entries(AREAS).find(([name, isMember]) => !isListOf(fields[name] ?? [], isMember)) ?? [];
    const fault = typeof fields.origin === 'string' ? area : 'origin';
    if (fault)
      throw new LpError('bad_file', `Origin ${index + 1} in ${path} has no valid "${fault}".`, {
        hint: 'Save it again with "lp save PROFILE".',
      });
  }
}

/** `name` is a profile's name, or the path of a storage state that ends in `.json`. */
export async function readProfile(name: string, workdir = process.cwd()): Promise<Profile> {
  const path = name.endsWith('.json') ? resolve(workdir, name) : join(stateRoot(workdir), 'profiles', fileNameOf(name));
  if (!existsSync(path))
    throw new LpError('bad_file', `There is no profile ${name} (looked for ${path}).`, {
      hint: 'Log in with "lp open URL --headed", then keep the login with "lp save PROFILE".',
    });
  const { text } = await readTextFile(path, { what: 'profile' });
  const stored = Object(parseJsonFile(text, path)) as Partial<Profile> & { version?: number };
  if ((stored.version ?? PROFILE_VERSION) > PROFILE_VERSION)
    throw new LpError('bad_file', `The profile ${name} was saved by a newer lp.`, { hint: 'Upgrade lp.' });
  const { cookies, origins = [], userAgent } = stored;
  if (!Array.isArray(cookies) || !Array.isArray(origins))
    throw new LpError('bad_file', `${path} is not a profile.`, { hint: 'Save it again with "lp save PROFILE".' });
  checkOrigins(origins, path);
  return { cookies: cookies.map((entry, i) => toCookie(entry, `Cookie ${i + 1} in ${path}`)), origins, userAgent };
}

/** Returns the path of the file. */
export async function writeProfile(name: string, profile: Profile, workdir?: string): Promise<string> {
  const path = join(stateDir(workdir, 'profiles'), fileNameOf(name));
  await writeAtomic(path, `${JSON.stringify({ version: PROFILE_VERSION, ...profile }, null, 2)}\n`, { mode: 0o600 });
  return path;
}
