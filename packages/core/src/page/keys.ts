import { LpError } from '@lp/base/errors';

const KEY_ALIASES: Record<string, string> = {
  return: 'Enter',
  esc: 'Escape',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  ctrl: 'Control',
  cmd: 'Meta',
  del: 'Delete',
};
const KEY_NAMES = new Map(
  'Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight Control Shift Alt Meta ControlOrMeta CapsLock ContextMenu'
    .split(' ')
    .map((name) => [name.toLowerCase(), name]),
);

/** Takes Lightpanda's short names, and any case. */
export function keyName(key: string): string {
  if (key === '\n') return 'Enter';
  const parts = key.split(/\+(?=.)/).map((part) => {
    const lower = part.toLowerCase();
    const name = Object.hasOwn(KEY_ALIASES, lower) ? KEY_ALIASES[lower] : KEY_NAMES.get(lower);
    if (name || /^([ -~]|F\d\d?|Key[A-Z]|Digit\d|Numpad\w+)$/.test(part)) return name ?? part;
    throw new LpError('usage', `"${part}" is not a key.`, {
      hint: 'Use a name such as Enter, Tab, ArrowDown or Control+a. To type text, use fill.',
    });
  });
  return parts.join('+');
}
