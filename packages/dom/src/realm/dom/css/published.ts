// The stylesheets that scripts hold, whose text a snapshot must carry in place of the markup's.
import { ask, plainJson } from '../../bridge.js';
import { peek } from '../idl.js';
import type { Node } from '../nodes/node.js';
import { isElement } from '../nodes/walk.js';
import { CONNECTED, NUMBER, STATE } from '../slots.js';
import type { CSSStyleSheet } from './sheets.js';

/** The `style` and `link` elements whose sheet has been asked for, and the roots that have adopted some. */
export const sheetHolders = new Set<Node>();

export function publishSheets(): void {
  for (const holder of sheetHolders) {
    if (!holder[CONNECTED]) continue;
    if (isElement(holder))
      ask(
        'setSheetText',
        holder[NUMBER],
        peek<{ sheet?: CSSStyleSheet }>(holder, 'sheet')?.sheet?.[STATE].editedText(),
      );
    else {
      const texts = (peek<CSSStyleSheet[]>(holder, 'adopted') ?? []).map((sheet) => sheet[STATE].text());
      ask('setAdoptedSheets', holder[NUMBER], plainJson(texts));
    }
  }
}

/** Rises with each change to a tree or a stylesheet. */
export const styleVersion = { edits: 0, now: (): number => styleVersion.edits + ask('version') };
