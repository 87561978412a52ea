// The same readings of a page from Chromium and from layout.
import { chromium } from 'playwright-core';
import { open, VIEWPORT } from './open.js';

/** The members that are compared, each as a list of numbers. */
export type Reading = Record<'rect' | 'offset' | 'client' | 'scroll' | 'hit', number[]>;

export async function startChromium(executablePath: string) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: VIEWPORT });
  const read = (pages: string[]): Promise<Reading[][]> =>
    page.evaluate(
      (all) =>
        all.map((html) => {
          document.open();
          document.write(html);
          document.close();
          const elements = [...document.querySelectorAll<HTMLElement>('*')];
          return elements.map((each) => {
            const { x, y, width, height } = each.getBoundingClientRect();
            const hit = document.elementFromPoint(Math.floor(x + width / 2), Math.floor(y + height / 2));
            return {
              rect: [x, y, width, height],
              offset: [each.offsetLeft, each.offsetTop, each.offsetWidth, each.offsetHeight],
              client: [each.clientLeft, each.clientTop, each.clientWidth, each.clientHeight],
              scroll: [each.scrollWidth, each.scrollHeight],
              hit: [elements.indexOf(hit as HTMLElement)],
            };
          });
        }),
      pages,
    );
  return { page, read, close: () => browser.close() };
}

const numbers = ({ x, y, width, height }) => [x, y, width, height];
/** Rects are exact but for rounding. The other members are whole numbers, which may round either way. */
const TOLERANCES = { rect: 0.5, offset: 1, client: 1, scroll: 1, hit: 0 };

/** A line for each reading that differs from Chromium's, where layout claims to know. */
export function differences(html: string, expected: Reading[], members = Object.keys(TOLERANCES)): string[] {
  const { layout, elements } = open(html);
  const all = elements();
  return all.flatMap((element, at) => {
    if (layout.lackIn(element, 'position')) return [];
    const [x, y, width, height] = expected[at].rect;
    const size = layout.scrollSize(element);
    const reading: Reading = {
      rect: numbers(layout.boundingRect(element)),
      offset: numbers(layout.offsetRect(element)),
      client: numbers(layout.clientRect(element)),
      scroll: [size.width, size.height],
      hit: [all.indexOf(layout.elementsAt({ x: Math.floor(x + width / 2), y: Math.floor(y + height / 2) })[0])],
    };
    return members
      .filter((member) =>
        reading[member].some((value, index) => Math.abs(value - expected[at][member][index]) > TOLERANCES[member]),
      )
      .map((member) => `${at} ${element.name} ${member}: ${reading[member]}, and Chromium has ${expected[at][member]}`);
  });
}
