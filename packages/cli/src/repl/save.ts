import { existsSync } from 'node:fs';
import { encodeText, LpError, writeAtomic } from '@lp/core/base';
import { appendedTo, formatOf, readScript, type Transcript } from '@lp/pandascript/internal';

/** Runs `/save [file] [append|replace]`, and returns what to tell the user. `own` holds the files that it has made. */
export async function saveTranscript(source: string, transcript: Transcript, own: Set<string>): Promise<string> {
  const [, quoted, bare, mode] = /^(?:(?:['"](.+)['"]|(\S+))(?:\s+(?:--)?(append|replace))?)?$/.exec(source) ?? [];
  const given = quoted ?? bare;
  if (source && !given)
    throw new LpError('usage', '/save takes a file, and then append or replace.', {
      hint: 'Put a name with spaces in quotes. It writes the steps as they ran, and takes no prompt.',
    });
  const name = given ?? `session-${crypto.randomUUID().slice(0, 8)}`;
  const path = /\.(?:lp|m?js)$/i.test(name) ? name : `${name}.js`;
  const steps = transcript.items.filter((item) => 'tool' in item).length;
  if (steps === 0) throw new LpError('usage', 'There are no steps to save yet.', { hint: 'Start with GOTO url.' });
  const exists = existsSync(path);
  if (exists && !mode && !own.has(path))
    throw new LpError('usage', `${path} exists.`, { hint: `Use "/save ${path} replace" or "/save ${path} append".` });

  const script = transcript.print(formatOf(path));
  if (exists && mode === 'append') {
    const { text, format } = await readScript(path);
    await writeAtomic(path, encodeText(appendedTo(text, script), format));
  } else {
    await writeAtomic(path, script);
    own.add(path);
  }
  return `Saved ${steps} step${steps === 1 ? '' : 's'} to ${path}.`;
}
