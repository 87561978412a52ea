// What else a page does while a tool runs.
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@lp/base/errors';
import { writeAtomic } from '@lp/base/files/atomic';
import { stateDir } from '@lp/base/files/state';
import type { Download, Page, PageEvent } from '../page/types.js';
import type { ToolContext } from './context.js';
import type { AnsweredDialog } from './dialogs.js';
import type { ToolCall } from './tool.js';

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

function noteOnDialog(dialog: AnsweredDialog, { secrets }: ToolContext, isUnseen: boolean): string {
  const message = JSON.stringify(secrets.mask(dialog.message).slice(0, DIALOG_LENGTH));
  const advice = isUnseen && !dialog.accepted ? '. To agree, call dialog with accept: true, then act again.' : '';
  return `${dialog.accepted ? 'Accepted' : 'Dismissed'} a dialog (${dialog.type}): ${message}${advice}`;
}

/** Collects notes and warnings from a tab, and the downloads of the tabs that it opens, until `stop`. */
export function watchPage({ context, page, warn }: ToolCall, isUnseen: boolean) {
  const notes: (string | Promise<string>)[] = [];
  const popups: Page[] = [];
  const withFiles = new Set<Page>();
  const stops: (() => void)[] = [];
  const onDownload = (event: PageEvent, tab: Page) => {
    if (event.type !== 'download') return;
    withFiles.add(tab);
    notes.push(noteOn(event.download, context.options.workdir));
  };
  const onEvent = (event: PageEvent) => {
    if (event.type === 'warning') warn(event.text);
    else if (event.type === 'escalation' && event.to === 'browser') notes.push(`Moved to Chromium: ${event.reason}.`);
    else if (event.type === 'dialog')
      notes.push(noteOnDialog(context.dialogs.heard(event.dialog, event.accepted), context, isUnseen));
    else if (event.type === 'popup') {
      popups.push(event.page);
      event.page.answerDialogs(context.dialogs.answer({ isUnseen }));
      stops.push(event.page.on((inner) => onDownload(inner, event.page)));
    } else onDownload(event, page);
  };
  stops.push(page.on(onEvent));
  return { notes, popups, withFiles, stop: () => stops.map((stop) => stop()) };
}
