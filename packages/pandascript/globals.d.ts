// The globals of a JavaScript PandaScript. For an editor's help, start the script with:
// /// <reference types="@lp/pandascript/globals" />

declare namespace PandaScript {
  type LoadState = 'domcontentloaded' | 'load' | 'networkalmostidle' | 'networkidle' | 'done';

  interface Timeout {
    /** In milliseconds. */
    timeout?: number;
  }

  interface Target extends Timeout {
    selector: string;
  }

  interface ReadOptions extends Timeout {
    /** Goes there first, unless the page is there already. */
    url?: string;
    /** Keeps the result as `lp.<save>` for later `evaluate` calls, in place of returning it. */
    save?: string;
  }

  interface GotoOptions extends Timeout {
    waitUntil?: LoadState;
  }

  type Spec = import('@lp/core').ExtractSchema[string];
  type Schema = import('@lp/core').ExtractSchema;
  type Extracted<S> = import('@lp/core').Extracted<S>;
}

/**
 * One tab. The pages of a script share cookies. Only `goto` is asynchronous: every other method blocks, and throws
 * where it is called. `$LP_NAME` and `{{name}}` in any string argument stand for their values.
 */
declare class Page {
  goto(url: string, options?: PandaScript.GotoOptions): Promise<this>;
  goto(args: PandaScript.GotoOptions & { url: string }): Promise<this>;
  back(): string;
  forward(): string;
  reload(): string;
  /** Afterwards this `Page` stands for the tab that is current. Tabs count from 0. */
  tabs(action: 'list' | 'new' | 'select' | 'close', index?: number): string;
  tabs(args: { action: 'list' | 'new' | 'select' | 'close'; index?: number; url?: string }): string;
  resize(width: number, height: number): string;
  resize(size: { width: number; height: number }): string;
  /** Sets the answer to later dialogs, or with `once` to the next. They are accepted by default. */
  dialog(answer: { accept: boolean; text?: string; once?: boolean }): string;

  extract<const S extends readonly unknown[]>(list: S & PandaScript.Spec): PandaScript.Extracted<{ list: S }>['list'];
  extract<const S extends PandaScript.Schema>(args: PandaScript.ReadOptions & { schema: S }): PandaScript.Extracted<S>;
  extract<const S extends PandaScript.Schema | string>(
    schema: S,
    options?: PandaScript.ReadOptions,
  ): PandaScript.Extracted<S>;
  /** Runs JavaScript in the page. Any value but a string comes back as JSON text. */
  evaluate(script: string, options?: PandaScript.ReadOptions): string;
  evaluate(args: PandaScript.ReadOptions & { script: string }): string;

  click(selector: string, options?: { button?: 'left' | 'right' }): string;
  click(args: PandaScript.Target & { button?: 'left' | 'right' }): string;
  dblclick(target: string | PandaScript.Target): string;
  drag(selector: string, to: string): string;
  drag(args: PandaScript.Target & { to: string }): string;
  hover(target: string | PandaScript.Target): string;
  fill(selector: string, value: string): string;
  fill(args: PandaScript.Target & { value: string }): string;
  /** Types key by key, and keeps what the field holds. */
  type(selector: string, value: string): string;
  type(args: PandaScript.Target & { value: string }): string;
  selectOption(selector: string, value: string | string[]): string;
  selectOption(args: PandaScript.Target & { value: string | string[] }): string;
  setChecked(selector: string, checked?: boolean): string;
  setChecked(args: PandaScript.Target & { checked?: boolean }): string;
  /** With a null selector the key goes to the focused element. */
  press(selector: string | null, key: string): string;
  press(args: string | { selector?: string; key: string }): string;
  upload(selector: string, path: string | string[]): string;
  upload(args: PandaScript.Target & { path: string | string[] }): string;
  scroll(to?: { x?: number; y?: number; selector?: string }): string;
  screenshot(path: string, options?: { fullPage?: boolean; selector?: string }): string;
  screenshot(args: { path: string; fullPage?: boolean; selector?: string }): string;

  /** Throws unless a visible element matches, and shows the text. */
  assert(selector: string, text?: string): string;
  assert(args: PandaScript.Target & { text?: string }): string;
  /** Runs a sentence of lp's grammar, such as `Verify "Paid" is visible`. Returns what it stored, as JSON. */
  sentence(text: string): string;
  waitForSelector(target: string | PandaScript.Target, options?: PandaScript.Timeout): string;
  waitForText(text: string, options?: PandaScript.Timeout & { gone?: boolean }): string;
  waitForText(args: PandaScript.Timeout & { text: string; gone?: boolean }): string;
  waitForScript(script: string | (PandaScript.Timeout & { script: string }), options?: PandaScript.Timeout): string;
  waitForState(
    state: PandaScript.LoadState | (PandaScript.Timeout & { state: PandaScript.LoadState }),
    options?: PandaScript.Timeout,
  ): string;

  close(): void;
}
