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

type Args = CodeAction['args'];

const pathsOf = (files: unknown): Args => ({
  path: [files].flat().map((file) => (typeof file === 'string' ? file : Object(file).name)),
});

/** For each method of a frame: the action's name, and its arguments from the method's second one and from its result. */
const METHODS: Record<string, [action: string, args?: (given: unknown, result: unknown) => Args]> = {
  click: ['click', (options) => (Object(options).button === 'right' ? { button: 'right' } : {})],
  dblclick: ['dblclick'],
  hover: ['hover'],
  dragAndDrop: ['drag'],
  check: ['setChecked', () => ({ checked: true })],
  uncheck: ['setChecked', () => ({ checked: false })],
  fill: ['fill', (value) => ({ value })],
  type: ['type', (value) => ({ value })],
  press: ['press', (key) => ({ key })],
  selectOption: [
    'selectOption',
    (_, chosen) => ({ value: Array.isArray(chosen) && chosen.length === 1 ? chosen[0] : chosen }),
  ],
  setInputFiles: ['upload', pathsOf],
  tap: ['a tap'],
  dispatchEvent: ['an event that code dispatched'],
};

/** The same for the methods of a page, from their first argument. */
const PAGE_METHODS: Record<string, [action: string, args?: (given: unknown) => Args]> = {
  goBack: ['back'],
  goForward: ['forward'],
  reload: ['reload'],
  setViewportSize: ['resize', (size) => ({ width: Object(size).width, height: Object(size).height })],
};

/** The name of what a pointer action did, given its options. One that no tool can repeat has words as its name. */
function variantOf(action: string, options: unknown): string {
  const { clickCount = 1, button, modifiers = [], position, sourcePosition, targetPosition } = Object(options);
  if (button === 'middle' || clickCount > 2 || modifiers.length > 0 || position || sourcePosition || targetPosition)
    return `${action} with ${JSON.stringify(options)}`;
  return clickCount === 2 ? 'dblclick' : action;
}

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
        const { before, after, isLoggedFirst } = plan(this, given);
        if (isLoggedFirst) {
          end(await after(undefined));
          return original.apply(this, given);
        }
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
    wrap<Frame>(frames, name, (frame, [selector, given, options]) => {
      const asked = String(selector);
      const described = describe(frame, asked).then(
        (found) => {
          if ((action === 'fill' || action === 'type') && found.isPassword) listener.password(String(given));
          return found;
        },
        () => undefined,
      );
      const place = action === 'drag' ? describe(frame, String(given)).catch(() => undefined) : undefined;
      return {
        before: within(DESCRIBE_MS, Promise.all([described, place])),
        async after(result, failed) {
          const found = failed ? undefined : await within(DESCRIBE_MS, described);
          // A value whose field is unknown may be a password.
          const to = place && { to: (await within(DESCRIBE_MS, place))?.target?.selector };
          const args = found ? { ...argsOf?.(given, result), ...to } : {};
          const variant = variantOf(action, /click|hover/.test(name) ? given : options);
          return { page: frame.page(), action: variant, asked, args, ...found };
        },
      };
    });
  wrap<Frame>(frames, 'goto', (frame, [url]) => ({
    after: () => ({ page: frame.page(), action: 'goto', args: { url } }),
  }));
  for (const [name, [action, argsOf]] of Object.entries(PAGE_METHODS))
    wrap<Page>(Object.getPrototypeOf(sample), name, (page, [given]) => ({
      after: () => ({ page, action, args: argsOf?.(given) ?? {} }),
    }));

  // These two have no class that Playwright exports, so each is taken hold of as it comes.
  const pagePrototype = Object.getPrototypeOf(sample);
  const { emit } = pagePrototype;
  pagePrototype.emit = function (this: Page, event: string, subject: object, ...rest: unknown[]) {
    if (event === 'filechooser')
      wrap(subject, 'setFiles', (_, [files]) => ({
        after: () => ({ page: this, action: 'upload', args: { ...pathsOf(files), chooser: true } }),
      }));
    // lp's own listener is the first, and accepts as a replay will.
    if (event === 'dialog' && pagePrototype.listenerCount.call(this, event) > 1)
      for (const answer of ['accept', 'dismiss'])
        wrap(subject, answer, (_, [text]) => {
          const args = { accept: answer === 'accept', ...(typeof text === 'string' && { text }), once: true };
          return { isLoggedFirst: true, after: () => ({ page: this, action: 'dialog', args }) };
        });
    return emit.call(this, event, subject, ...rest);
  };
}

interface Plan {
  before?: Promise<unknown>;
  /** It happens within another action, and a replay needs it before that one. */
  isLoggedFirst?: boolean;
  after(result: unknown, failed?: boolean): CodeAction | Promise<CodeAction>;
}
