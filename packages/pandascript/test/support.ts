import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBrowser } from '@lp/core';
import { Secrets, ToolContext } from '@lp/core/tools';
import { runScript } from '@lp/pandascript';
import { onTestFinished } from 'vitest';
import { tempDir } from '../../../test/support/index.js';

export function openContext({ env = {}, variables = {}, engine = 'auto' } = {}) {
  const browser = createBrowser({ engine });
  onTestFinished(() => browser.close());
  return new ToolContext({ browser, caller: 'person', secrets: new Secrets({ env, variables }) });
}

/** A script in a folder of its own. `run` replays it in a new browser. */
export function scriptOf(source, name = 'flow.lp') {
  const folder = tempDir();
  const path = join(folder, name);
  writeFileSync(path, source);
  async function run({ engine = 'auto', ...options } = {}) {
    const browser = createBrowser({ engine });
    const events = [];
    const end = await runScript(path, { browser, env: {}, onEvent: (event) => events.push(event), ...options });
    await browser.close();
    const texts = (type) => events.filter((event) => event.type === type).map(({ text }) => text);
    return { ...end, events, output: texts('output'), notes: texts('note') };
  }
  return { folder, path, run, text: () => readFileSync(path, 'utf8') };
}
