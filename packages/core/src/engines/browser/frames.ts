import { LpError } from '@lp/base/errors';
import { within } from '@lp/base/time';
import type { WireNode } from '@lp/web/engine/wire';
import type { CDPSession, ElementHandle, Frame, Page } from 'playwright-core';
import type { Channel } from './channel.js';
import { AGENT, type PageAgent } from './in-page.js';

/** Each document numbers its nodes within a range of this size, so a handle tells which frame it is in. */
const RANGE = 2 ** 32;
/** A frame that does not answer in this time, such as a lazy one, is left out. */
const FRAME_MS = 3000;

const handleInPage = (node: Node): number | undefined =>
  (Reflect.get(window, Symbol.for('lp.agent')) as PageAgent).handleOf(node);

/** Reads the nodes of a tab and all its frames, and finds them again by handle. */
export class FrameNodes {
  readonly #page: Page;
  readonly #session: CDPSession;
  #frames = new Map<number, Frame>();
  #ranges = 0;

  constructor({ page, session }: Channel) {
    this.#page = page;
    this.#session = session;
  }

  /** Runs an expression in the top document. Playwright's own way first installs a script in each document. */
  async inTop<Value>(expression: string): Promise<Value> {
    const { result, exceptionDetails } = await this.#session.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  #inChildren(expression: string): Promise<unknown>[] {
    const children = this.#page.frames().filter((frame) => frame.parentFrame() && frame.url());
    return children.map((frame) =>
      within(
        FRAME_MS,
        frame.evaluate(expression).catch(() => {}),
      ),
    );
  }

  async inEveryFrame(expression: string): Promise<void> {
    await Promise.allSettled([this.inTop(expression), ...this.#inChildren(expression)]);
  }

  async retire(): Promise<void> {
    await Promise.all(this.#inChildren('sessionStorage.clear()'));
    await this.inTop(`${AGENT}.retire()`);
  }

  async serialize(styles: boolean): Promise<WireNode[]> {
    const frames = new Map<number, Frame>();
    const read = async (frame: Frame): Promise<WireNode[]> => {
      const expression = `${AGENT}.serialize(${this.#ranges++ * RANGE}, ${styles})`;
      const text = await (frame.parentFrame() ? frame.evaluate<string>(expression) : this.inTop<string>(expression));
      const wire: WireNode[] = JSON.parse(text);
      frames.set(Math.floor((wire[0] as WireNode)[1] / RANGE), frame);
      const readChild = async (child: Frame): Promise<[owner: number | undefined, nodes: WireNode[]]> => {
        const element = await child.frameElement();
        const owner = await element.evaluate(handleInPage).finally(() => element.dispose());
        return [owner, await read(child)];
      };
      const loaded = frame.childFrames().filter((child) => child.url() && !child.url().startsWith('chrome-error:'));
      for (const result of await Promise.all(
        loaded.map((child) =>
          within(
            FRAME_MS,
            readChild(child).catch(() => {}),
          ),
        ),
      )) {
        const owner = result ? wire.findIndex((node) => node[1] === result[0]) : -1;
        if (!result || owner < 0) continue;
        const offset = wire.length;
        for (const node of result[1]) {
          node[0] = node[0] < 0 ? owner : node[0] + offset;
          wire.push(node);
        }
      }
      return wire;
    };
    const wire = await read(this.#page.mainFrame());
    this.#frames = frames;
    return wire;
  }

  async element(handle: number): Promise<ElementHandle<HTMLElement>> {
    const frame = this.#frames.get(Math.floor(handle / RANGE));
    const found = await frame?.evaluateHandle(`${AGENT}.nodeOf(${handle})`).catch(() => undefined);
    const element = found?.asElement() as ElementHandle<HTMLElement> | null | undefined;
    if (element) return element;
    throw new LpError('stale_node', 'The element left the page.', { hint: 'Look at the page again.' });
  }
}
