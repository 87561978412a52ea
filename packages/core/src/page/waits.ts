import { LpError } from '@lp/base/errors';
import type { EngineDocument } from '@lp/web/engine/contract';
import { checkSelector, isVisible, queryAll, queryFirst } from '@lp/web/read/index';
import { type Driver, type Look, lookFor } from './driver.js';
import { scriptExpression, truthExpression } from './script.js';
import { styledSnapshot } from './styles.js';

/** A wait that succeeded is a step too: the steps after it rely on what it waited for. */
function journal(driver: Driver, look: Look<unknown>, ms: number): void {
  const loaded = driver.tab.current;
  loaded?.light?.host.journal.steps.push((document) => lookFor(document, look, ms));
  // What brought the awaited change may still be at work.
  if (loaded) loaded.ready = false;
}

function neverCame(driver: Driver, what: string, hint: string): LpError {
  const url = driver.tab.current?.document.url;
  return new LpError('wait_failed', `${what} on ${url}.`, { hint, url });
}

export async function waitForSelector(driver: Driver, selector: string, visible: boolean, ms: number): Promise<number> {
  checkSelector(selector);
  const id = await driver.waitFor(async (loaded) => {
    const snapshot = await (visible ? styledSnapshot(loaded, driver.tab.state) : loaded.document.snapshot());
    const element = visible ? queryAll(snapshot.root, selector).find(isVisible) : queryFirst(snapshot.root, selector);
    return element && loaded.ids.view(snapshot).idOf(element);
  }, ms);
  if (id === undefined)
    throw neverCame(
      driver,
      `${selector} never ${visible ? 'became visible' : 'appeared'}`,
      'Check the selector, and that the step before it worked.',
    );
  journal(driver, async (document) => queryFirst((await document.snapshot()).root, selector), ms);
  return id;
}

export async function waitForScript(driver: Driver, script: string, ms: number): Promise<void> {
  let thrown = '';
  const look: Look<true> = async (document) => {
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
  journal(driver, look, ms);
}

export async function evaluate(driver: Driver, script: string): Promise<unknown> {
  const loaded = await driver.require('dom', 'a script');
  const step = async (document: EngineDocument) => (await document.evaluate(scriptExpression(script))).value;
  return driver.perform(loaded, () => step(loaded.document), step);
}
