import type { LiveState } from '@lp/web/read/snapshot';
import type { CSSStyleSheet } from './css/sheets.js';
import { adoptHandlerAttribute } from './events/handlers.js';
import { peek } from './idl.js';
import type { Attribute } from './nodes/attributes.js';
import type { Element } from './nodes/element.js';
import type { Node } from './nodes/node.js';
import { ATTRS, DEFINITION, LISTENERS, LIVE, MEMO, OWNER, STATE, TOP_LAYER } from './slots.js';

const POINTER_AND_KEY_EVENTS = /^(click|dblclick|(mouse|pointer|key)(down|up))$/;

const isHandlerAttribute = ({ name }: Attribute) => name.startsWith('on');

function listenedTypes(element: Element): string[] {
  for (const { name } of element[ATTRS].filter(isHandlerAttribute)) adoptHandlerAttribute(element, name.slice(2));
  const types: string[] = [];
  for (const [type, listeners] of element[LISTENERS] ?? [])
    if (POINTER_AND_KEY_EVENTS.test(type) && listeners.some(({ callback }) => callback !== null)) types.push(type);
  return types;
}

/** What an element's markup does not tell. It runs for every element of a snapshot, and most have nothing. */
export function liveStateOf(element: Element): LiveState | undefined {
  let state = element[LIVE]?.();
  const { focused, hovered } = element[OWNER][STATE];
  if (focused === element) state = { ...state, focused: true };
  if (hovered === element) state = { ...state, hovered: true };
  if (element[DEFINITION]) state = { ...state, defined: true };
  if (element[TOP_LAYER]) state = { ...state, topLayer: true };
  const listeners = (element[LISTENERS] || element[ATTRS].some(isHandlerAttribute)) && listenedTypes(element);
  if (listeners && listeners.length > 0) state = { ...state, listeners };
  const sheet =
    MEMO in element ? peek<{ sheet?: CSSStyleSheet }>(element, 'sheet')?.sheet?.[STATE].editedText() : undefined;
  return sheet === undefined ? state : { ...state, sheet };
}

export const adoptedSheetsOf = (root: Node): string[] =>
  (peek<CSSStyleSheet[]>(root, 'adopted') ?? []).map((sheet) => sheet[STATE].text());
