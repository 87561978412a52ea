// The US keyboard, in the names that Playwright uses.

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
}

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
};

/** The code of each key that types, with its characters without and with Shift, and its key code. */
const TYPING: [code: string, characters: string, keyCode: number][] = [
  ['Space', '  ', 32],
  ['Semicolon', ';:', 186],
  ['Equal', '=+', 187],
  ['Comma', ',<', 188],
  ['Minus', '-_', 189],
  ['Period', '.>', 190],
  ['Slash', '/?', 191],
  ['Backquote', '`~', 192],
  ['BracketLeft', '[{', 219],
  ['Backslash', '\\|', 220],
  ['BracketRight', ']}', 221],
  ['Quote', '\'"', 222],
];
for (const [digit, shifted] of [...')!@#$%^&*('].entries())
  TYPING.push([`Digit${digit}`, `${digit}${shifted}`, 48 + digit]);
for (const letter of 'ABCDEFGHIJKLMNOPQRSTUVWXYZ')
  TYPING.push([`Key${letter}`, letter.toLowerCase() + letter, letter.charCodeAt(0)]);

export const MODIFIER_FLAGS: Record<string, string> = {
  Shift: 'shiftKey',
  Control: 'ctrlKey',
  Alt: 'altKey',
  Meta: 'metaKey',
};

export function keyNamed(written: string, withShift: boolean): Key {
  const name = written
    .replace(/^(\n|\r|NumpadEnter)$/, 'Enter')
    .replace('ControlOrMeta', 'Control')
    .replace(/^(Shift|Control|Alt|Meta)(Left|Right)$/, '$1');
  const keyCode = NAMED[name] ?? (/^F\d+$/.test(name) ? 111 + Number(name.slice(1)) : undefined);
  if (keyCode)
    return {
      key: name,
      code: name in MODIFIER_FLAGS ? `${name}Left` : name,
      keyCode,
      text: name === 'Enter' ? '\r' : undefined,
    };
  const [code = '', characters = '', typed = 0] =
    TYPING.find(([one, both]) => one === name || (name.length === 1 && both.includes(name))) ?? [];
  const key = code === name ? characters.charAt(withShift ? 1 : 0) : name;
  return { key, code, keyCode: typed, text: [...key].length === 1 ? key : undefined };
}

/** Splits `Control+Shift+a`. The plus key itself may come last. */
export const namesIn = (chord: string): string[] =>
  chord.match(/.[^+]*\+?/gs)?.map((part) => (part.length > 1 ? part.replace(/\+$/, '') : part)) ?? [];
