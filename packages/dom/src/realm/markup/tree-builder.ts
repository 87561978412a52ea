// One run of the HTML parser, which is the kernel's.
import type { ParserOptions } from '../../kernel/contract.js';
import { ask, plainJson } from '../bridge.js';
import type { Element } from '../dom/nodes/element.js';
import type { Node } from '../dom/nodes/node.js';
import { react, scriptHandlers } from '../dom/nodes/reactions.js';
import { nodeAt } from '../dom/nodes/wrappers.js';
import { LOCAL_NAME, NUMBER } from '../dom/slots.js';

export class TreeBuilder {
  readonly #parser: number;
  readonly #onScript: ((script: Element) => void) | undefined;

  /** `onScript` is told of each script before anything else is. */
  constructor(target: Node, options: ParserOptions, onScript?: (script: Element) => void) {
    this.#parser = ask('openParser', target[NUMBER], plainJson(options));
    this.#onScript = onScript;
  }

  /** Returns the script that the parser stopped at, if it did, and the text after it. */
  feed(text: string, isLast: boolean): { script: Element; rest: string } | undefined {
    for (let rest = text; ; ) {
      const stop = nodeAt<Element>(ask('parse', this.#parser, rest, isLast));
      rest = stop ? ask('unparsed', this.#parser) : '';
      if (this.#onScript) scriptHandlers.set(this.#parser, this.#onScript);
      react();
      scriptHandlers.delete(this.#parser);
      if (!stop) return undefined;
      if (stop[LOCAL_NAME] === 'script') return { script: stop, rest };
    }
  }
}
