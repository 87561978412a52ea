import { LpError } from '@lp/base/errors';
import type { EngineDocument } from '@lp/web/engine/contract';
import { isVisible, showsWords } from '@lp/web/read/index';
import type { Driver } from './driver.js';
import type { Loaded } from './loaded.js';
import { scriptExpression, truthExpression } from './script.js';
import type { Step } from './steps.js';
import { styledSnapshot } from './styles.js';
import { describeTarget, matchesOf } from './target-kinds.js';
import type { Target } from './types.js';

function journal({ tab }: Driver, until: Extract<Step, { type: 'wait' }>['until']): void {
  tab.current?.light?.host.journal.addStep({ type: 'wait', until }, tab.state.dialogAnswer);
  // What brought the awaited change may still be at work.
  tab.unsettle();
}

function neverCame(driver: Driver, what: string, hint: string): LpError {
  const url = driver.tab.current?.document.url;
  return new LpError('wait_failed', `${what} on ${url}.`, { hint, url });
}

export async function waitForSelector(
  driver: Driver,
  selector: Exclude<Target, number>,
  visible: boolean,
  ms: number,
): Promise<number> {
  const styled = visible || typeof selector !== 'string';
  const id = await driver.waitFor(async (loaded) => {
    const snapshot = await (styled ? styledSnapshot(loaded, driver.tab.state) : loaded.document.snapshot());
    const element = matchesOf(snapshot.root, selector).find((each) => !visible || isVisible(each));
    return element && loaded.ids.view(snapshot).idOf(element);
  }, ms);
  if (id === undefined)
    throw neverCame(
      driver,
      `${describeTarget(selector)} never ${visible ? 'became visible' : 'appeared'}`,
      'Check the selector, and that the step before it worked.',
    );
  journal(driver, { selector });
  return id;
}

export async function waitForText(driver: Driver, text: string, gone: boolean, ms: number): Promise<void> {
  if (!text.trim()) throw new LpError('usage', 'The text to wait for is empty.', { hint: 'Give some words.' });
  const look = async (loaded: Loaded) =>
    showsWords((await styledSnapshot(loaded, driver.tab.state)).root, text) !== gone || undefined;
  if (!(await driver.waitFor(look, ms)))
    throw neverCame(
      driver,
      `"${text}" never ${gone ? 'went away' : 'appeared'}`,
      'Check the words, and that the step before it worked.',
    );
  journal(driver, { text, gone });
}

export async function waitForScript(driver: Driver, script: string, ms: number): Promise<void> {
  let thrown = '';
  const look = async (document: EngineDocument): Promise<true | undefined> => {
    try {
      return (await document.evaluate(truthExpression(script))).value ? true : undefined;
    } catch (error) {
      // Until the page is there, a script may well trip over what is missing. A syntax error will never pass.
      const { code, message } = error as LpError;
      if (code !== 'evaluate_failed' || /SyntaxError(?!.*JSON)/.test(message)) throw error;
      thrown = ` (${message})`;
      return undefined;
    }
  };
  const found = await driver.waitFor(async ({ document }) => {
    if (document.engine !== 'static') return look(document);
    await driver.require('dom', 'a script');
    return undefined;
  }, ms);
  if (!found) throw neverCame(driver, `The script never became truthy${thrown}`, 'Check the script with evaluate.');
  journal(driver, { expression: truthExpression(script) });
}

export async function evaluate(driver: Driver, script: string): Promise<unknown> {
  const loaded = await driver.require('dom', 'a script');
  return driver.perform(loaded, { type: 'evaluate', expression: scriptExpression(script) });
}
