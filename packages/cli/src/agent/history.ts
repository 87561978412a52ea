import type { ModelMessage, ToolResultPart } from 'ai';

/** A result this short is never dropped. */
const SMALL = 600;
/**
 * Vendors cache a conversation by its beginning, and some tie the model's thinking to it. So nothing changes until long
 * results add up to this many characters, and then many go at once.
 */
const FULL = 60_000;
/** How many characters of them are kept then. */
const KEPT = 16_000;
/** What a picture counts as. */
const PICTURE = 6000;
const DROPPED = '(An older view of a page was here. Read the page again if you need it.)';

/** Text from a page, which is dropped once it is old. */
export interface PageText {
  text: string;
  /** An outline with node ids, which the next one replaces. */
  isSnapshot: boolean;
}

/** What a model is told: lp's own words, then the page's. */
export interface Telling {
  says?: string;
  page?: PageText[];
}

/** Page text cannot close its own wrapper, and so cannot pass for lp's words or the user's. */
const wrap = (text: string): string =>
  `<page_data>\n${text.replace(/<(?=\s*\/?\s*page_data)/gi, '&lt;')}\n</page_data>`;

export interface FilePart {
  mediaType: string;
  data: Uint8Array;
  filename?: string;
}

type Turn =
  | { role: 'user'; telling: Telling; files: FilePart[] }
  | { role: 'assistant'; messages: ModelMessage[] }
  | { role: 'tool'; id: string; name: string; telling: Telling };

/** A screenshot, as opposed to a file that the user attached. */
const isPicture = (turn: Turn): turn is Turn & { role: 'user' } =>
  turn.role === 'user' && turn.telling.page?.length === 0;

/** A conversation so far. It renders with old page text dropped, and with every secret masked. */
export class History {
  readonly #turns: Turn[] = [];

  constructor(private readonly mask: (text: string) => string) {}

  add(turn: Turn): void {
    this.#turns.push(turn);
  }

  render(): ModelMessage[] {
    if (this.#size() > FULL) this.#dropOldPages();
    const messages: ModelMessage[] = [];
    for (const turn of this.#turns) {
      if (turn.role === 'assistant') {
        messages.push(...turn.messages);
        continue;
      }
      const { says, page = [] } = turn.telling;
      const parts = [says, ...page.map(({ text }) => (text === DROPPED ? text : wrap(this.mask(text))))];
      const text = this.mask(parts.filter(Boolean).join('\n')) || 'Done.';
      if (turn.role === 'user') {
        const files = turn.files.map((file) => ({ type: 'file' as const, ...file }));
        messages.push({ role: 'user', content: [{ type: 'text', text }, ...files] });
        continue;
      }
      const output = { type: 'text' as const, value: text };
      const result: ToolResultPart = { type: 'tool-result', toolCallId: turn.id, toolName: turn.name, output };
      // Gemini wants the results of parallel calls in one message.
      const last = messages.at(-1);
      if (last?.role === 'tool') last.content.push(result);
      else messages.push({ role: 'tool', content: [result] });
    }
    return messages;
  }

  #size(): number {
    const sizes = this.#turns.flatMap((turn) => {
      if (turn.role === 'assistant') return [];
      const { page = [] } = turn.telling;
      return isPicture(turn)
        ? PICTURE * turn.files.length
        : page.map(({ text }) => (text.length > SMALL ? text.length : 0));
    });
    return sizes.reduce((sum, size) => sum + size, 0);
  }

  #dropOldPages(): void {
    let room = KEPT;
    let hasSnapshot = false;
    let isUnread = true;
    for (const turn of this.#turns.toReversed()) {
      if (turn.role === 'assistant') {
        isUnread = false;
        continue;
      }
      if (isPicture(turn) && !isUnread) turn.files = [];
      for (const page of turn.telling.page ?? []) {
        if (page.text.length <= SMALL) continue;
        room -= page.text.length;
        if (!isUnread && (room < 0 || (page.isSnapshot && hasSnapshot))) page.text = DROPPED;
        hasSnapshot ||= page.isSnapshot;
      }
    }
  }
}
