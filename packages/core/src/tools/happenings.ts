// What else a page does while a tool runs.
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@lp/base/errors';
import { writeAtomic } from '@lp/base/files/atomic';
import { stateDir } from '@lp/base/files/state';
import type { Download, Page } from '../page/types.js';
import type { ToolContext } from './context.js';

const DIALOG_LENGTH = 300;

/** The page chose the name, so it gets a folder of its own and only characters that every system allows. */
async function keep({ name, bytes }: Download, workdir: string | undefined): Promise<string> {
  const folder = await mkdtemp(join(stateDir(workdir, 'downloads'), 'file-'));
  const safe = name
    .replace(/[^\p{L}\p{N} ._()-]/gu, '_')
    .slice(-60)
    .replace(/^[. ]+|[. ]+$/g, '');
  const path = join(folder, safe || 'download');
  await writeAtomic(path, bytes);
  return path;
}

/** A tool that calls tools hears of a download twice. */
const kept = new WeakMap<Download, Promise<string>>();

function noteOn(download: Download, workdir: string | undefined): Promise<string> {
  const note =
    kept.get(download) ??
    keep(download, workdir).then(
      (path) => `Downloaded ${download.bytes.length} bytes to ${path}`,
      (error) => `A download was lost: ${messageOf(error)}`,
    );
  kept.set(download, note);
  return note;
}

/** Collects notes and warnings from a tab until `stop`. */
export function watchPage({ secrets, options }: ToolContext, page: Page, warn: (text: string) => void) {
  const notes: (string | Promise<string>)[] = [];
  const popups: Page[] = [];
  const stop = page.on((event) => {
    if (event.type === 'warning') warn(event.text);
    else if (event.type === 'popup') popups.push(event.page);
    else if (event.type === 'escalation' && event.to === 'browser') notes.push(`Moved to Chromium: ${event.reason}.`);
    else if (event.type === 'dialog') {
      const message = JSON.stringify(secrets.mask(event.dialog.message).slice(0, DIALOG_LENGTH));
      notes.push(`${event.accepted ? 'Accepted' : 'Dismissed'} a dialog (${event.dialog.type}): ${message}`);
    } else if (event.type === 'download') notes.push(noteOn(event.download, options.workdir));
  });
  return { notes, popups, stop };
}
