import { LpError } from '@lp/base/errors';
import { within } from '@lp/base/time';
import type { WireNode } from '@lp/web/engine/wire';
import type { ElementHandle, Frame, Page } from 'playwright-core';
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
  #frames = new Map<number, Frame>();
  #ranges = 0;

  constructor(page: Page) {
    this.#page = page;
  }

  async serialize(styles: boolean): Promise<WireNode[]> {
    const frames = new Map<number, Frame>();
    const read = async (frame: Frame): Promise<WireNode[]> => {
      const text = await frame.evaluate<string>(`${AGENT}.serialize(${this.#ranges++ * RANGE}, ${styles})`);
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
