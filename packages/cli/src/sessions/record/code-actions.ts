// Hears the actions that Playwright code makes. Those of a page and of a locator all go through a frame's methods.
import { within } from '@lp/core/base';
import type { Frame, Page } from 'playwright-core';
import { sketch } from './in-page.js';
import { framePath, type Located, located, selectorIn } from './locate.js';

/** How long an action waits for its element to be described, before and after it. */
const DESCRIBE_MS = 2000;

export interface CodeAction {
  page: Page;
  action: string;
  args: Record<string, unknown>;
  /** What Playwright was given, for the log of an action that failed. */
  asked?: string;
  target?: Located;
  isPassword?: boolean;
}

export interface CodeListener {
  /** Undefined when no code of the user's is running. The function is called when the action is over. */
  begin(): ((action: CodeAction, error?: unknown) => void) | undefined;
  /** Comes before a value is typed into a password field. */
  password(value: string): void;
}

const isPath = (value: unknown) => typeof value === 'string';

/** For each method: the action's name, and its arguments from the method's second one and from its result. */
const METHODS: Record<string, [action: string, args?: (given: unknown, result: unknown) => CodeAction['args']]> = {
  click: ['click'],
  dblclick: ['dblclick'],
  hover: ['hover'],
  check: ['setChecked', () => ({ checked: true })],
  uncheck: ['setChecked', () => ({ checked: false })],
  fill: ['fill', (value) => ({ value })],
  press: ['press', (key) => ({ key })],
  selectOption: [
    'selectOption',
    (_, chosen) => ({ value: Array.isArray(chosen) && chosen.length === 1 ? chosen[0] : chosen }),
  ],
  setInputFiles: [
    'upload',
    (files) => ({ path: [files].flat().map((file) => (isPath(file) ? file : Object(file).name)) }),
  ],
};

async function describe(frame: Frame, selector: string): Promise<Pick<CodeAction, 'target' | 'isPassword'>> {
  const element = await frame.locator(selector).first().elementHandle();
  const [sketched, owner] = await Promise.all([element.evaluate(sketch), element.ownerFrame()]);
  void element.dispose().catch(() => {});
  const own = selectorIn(sketched);
  const frames = await framePath(owner ?? frame);
  return { target: own === undefined ? undefined : located(frames, own), isPassword: sketched.isPassword };
}

/** Takes hold of the prototypes of this page's classes, and so of every page in the process. */
export function watchCode(sample: Page, listener: CodeListener): void {
  function wrap<This>(prototype: object, name: string, plan: (self: This, given: unknown[]) => Plan): void {
    const original = Reflect.get(prototype, name);
    // Playwright names a call in its errors after the function on the stack.
    const { [name]: wrapper } = {
      async [name](this: This, ...given: unknown[]) {
        const end = listener.begin();
        if (!end) return original.apply(this, given);
        const { before, after } = plan(this, given);
        await before;
        try {
          const result = await original.apply(this, given);
          end(await after(result));
          return result;
        } catch (error) {
          end(await after(undefined, true), error);
          throw error;
        }
      },
    };
    Reflect.set(prototype, name, wrapper);
  }

  const frames = Object.getPrototypeOf(sample.mainFrame());
  for (const [name, [action, argsOf]] of Object.entries(METHODS))
    wrap<Frame>(frames, name, (frame, [selector, given]) => {
      const asked = String(selector);
      const described = describe(frame, asked).then(
        (found) => {
          if (action === 'fill' && found.isPassword) listener.password(String(given));
          return found;
        },
        () => undefined,
      );
      return {
        before: within(DESCRIBE_MS, described),
        async after(result, failed) {
          const found = failed ? undefined : await within(DESCRIBE_MS, described);
          // A value whose field is unknown may be a password.
          return { page: frame.page(), action, asked, args: found ? (argsOf?.(given, result) ?? {}) : {}, ...found };
        },
      };
    });
  wrap<Frame>(frames, 'goto', (frame, [url]) => ({
    after: () => ({ page: frame.page(), action: 'goto', args: { url } }),
  }));
  wrap<Page>(Object.getPrototypeOf(sample), 'goBack', (page) => ({
    after: () => ({ page, action: 'back', args: {} }),
  }));
}

interface Plan {
  before?: Promise<unknown>;
  after(result: unknown, failed?: boolean): CodeAction | Promise<CodeAction>;
}
