// From the log of what happened to the steps that do it again.
import { COMMANDS, type WorkflowStep } from '@lp/pandascript/internal';
import type { ActionEntry } from '../record/entries.js';

const needsElement = (action: string): boolean =>
  [...COMMANDS.values()].some(
    ({ call, parameters }) =>
      call.name === action && parameters.some(({ name, isOptional }) => name === 'selector' && !isOptional),
  );

/** Whether `next` makes `step` needless: a person clicks a field before typing, and pauses while typing. */
function isOvertaken(step: ActionEntry, next: ActionEntry): boolean {
  if (step.pageId !== next.pageId) return false;
  if (step.action === 'goto') return next.action === 'goto' && step.url === next.url;
  if (step.selector !== next.selector) return false;
  if (step.action === 'click' && !step.button)
    return next.action === 'dblclick' || (next.action === 'fill' && step.source === 'user');
  return step.action === next.action && (step.action === 'fill' || step.action === 'selectOption');
}

export function stepsFrom(entries: readonly ActionEntry[], warn: (text: string) => void): WorkflowStep[] {
  const kept: ActionEntry[] = [];
  for (const entry of entries) {
    // Each entry says which tab it was in, so the changes of tab follow from that.
    if (!entry.success || entry.action === 'popup' || entry.action === 'tabs') continue;
    const last = kept.at(-1);
    if (entry.chooser && !entry.selector && last?.action === 'click') {
      kept.splice(-1, 1, { ...last, action: 'upload', path: entry.path, chooser: true });
      continue;
    }
    if (needsElement(entry.action) && !entry.selector) {
      kept.push({ ...entry, action: `${entry.action} on an element that was gone before lp could name it` });
      continue;
    }
    if (entry.action === 'upload' && entry.source === 'user')
      warn(`A page is not told where a chosen file is. Put the path of ${entry.path} into the script.`);
    for (let last = kept.at(-1); last && isOvertaken(last, entry); last = kept.at(-1)) kept.pop();
    kept.push(entry);
  }
  const popups = new Map(
    entries
      .filter(({ action }) => action === 'popup')
      .map((popup) => [
        kept.findLast(({ pageId, ts, action }) => pageId === popup.pageId && ts <= popup.ts && action !== 'dialog'),
        String(popup.opened),
      ]),
  );
  return kept.map((entry) => {
    const { ts, pageId, action, source, success, duration, locator, literal, found, chooser, ...args } = entry;
    return { tool: action, args, locator, literal, found, chooser, tab: pageId, opens: popups.get(entry) };
  });
}
