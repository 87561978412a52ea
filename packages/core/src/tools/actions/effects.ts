// What an action did that the page may not show: script errors, requests, and changes to cookies and storage.
import { isWrite } from '@lp/net/types';
import { storedValuesOf } from '../../page/access.js';
import type { RequestRecord } from '../../page/types.js';
import type { ToolCall } from '../tool.js';

const MOST_OF_A_KIND = 5;
const LINE_LENGTH = 200;
/** What the page's own code asks for. A missing picture is not the action's doing. */
const OWN_KINDS = new Set(['fetch', 'xhr', 'script', 'frame']);

function noteOn({ method, url, status, error, kind }: RequestRecord): string | undefined {
  const outcome = status === undefined ? `failed (${error})` : `got ${status}`;
  if (isWrite(method)) return `Sent ${method} ${url}, which ${outcome}.`;
  return OWN_KINDS.has(kind) && (status ?? 400) >= 400 ? `${method} ${url} ${outcome}.` : undefined;
}

function listed(lines: string[]): string[] {
  const distinct = [...new Set(lines)].map((line) =>
    line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line,
  );
  const more = distinct.length - MOST_OF_A_KIND;
  return more > 0 ? [...distinct.slice(0, MOST_OF_A_KIND), `And ${more} more like these.`] : distinct;
}

/** Call it before the action, `stop` after it, and then `report`. */
export async function watchEffects({ page, context: { secrets } }: ToolCall) {
  const { url } = page;
  const before = await storedValuesOf(page, url);
  const [errors, requests]: [string[], string[]] = [[], []];
  let isEventful = false;
  const stop = page.on((event) => {
    isEventful ||= ['request', 'dialog', 'popup', 'download'].includes(event.type);
    // Masking comes first, as a secret that is cut short would no longer be found.
    if (event.type === 'console' && event.level === 'error')
      errors.push(secrets.mask(`Script error: ${event.text.split('\n', 1)}`));
    const note = event.type === 'request' && noteOn(event.request);
    if (note) requests.push(secrets.mask(note));
  });

  async function report(): Promise<{ effects: string[]; isEventful: boolean }> {
    const after = page.closed ? before : await storedValuesOf(page, url);
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (key) => before.get(key) !== after.get(key),
    );
    const state = changed.length > 0 ? [secrets.mask(`Changed ${changed.join(', ')}.`)] : [];
    const effects = [errors, requests, state].flatMap(listed);
    return { effects, isEventful: isEventful || effects.length > 0 };
  }
  return { stop, report };
}
