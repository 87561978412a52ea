// Gives a workflow the browser that its flags ask for.
import type { Browser, Page } from '@lp/core';
import { DEFAULT_LIMITS, Secrets } from '@lp/core/base';
import { createLogger } from '@lp/core/frontend';
import { adoptOpenTabs } from '@lp/core/internal';
import {
  type Execution,
  executeWorkflow,
  lendPages,
  loadWorkflow,
  profileOf,
  surrounded,
  type Workflow,
} from '@lp/pandascript/internal';
import { startRunBrowser } from '../grids/index.js';
import { untilAborted } from './abort.js';
import { saveProfile } from './profiles.js';
import type { BrowserFlags } from './protocol.js';
import type { WorkflowTarget } from './run-workflow.js';

export const readWorkflow = (file: string, { tsconfig, limit }: BrowserFlags): Promise<Workflow> =>
  loadWorkflow(file, { tsconfig, maxBytes: limit?.scriptBytes ?? DEFAULT_LIMITS.scriptBytes });

/** The flags of a browser for this workflow. Those that were given win over its definition. */
export const flagsFor = (workflow: Workflow, flags: BrowserFlags): BrowserFlags => ({
  ...flags,
  engine: 'browser',
  auth: flags.auth ?? profileOf(workflow)?.name,
  viewport: flags.viewport ?? workflow.definition.viewport,
});

/** Libretto's variables are secret by the same rule as lp's. */
export const librettoVariables = (): Record<string, string | undefined> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      name.startsWith('LIBRETTO_CLOUD_') ? [[name.replace('LIBRETTO_CLOUD_', 'LP_'), value]] : [],
    ),
  );

/** The newest tab of a browser that lp attached to, or else a new one. */
export const firstTab = async (browser: Browser, { cdpEndpoint }: BrowserFlags): Promise<Page> =>
  (cdpEndpoint ? (await adoptOpenTabs(browser)).at(-1) : undefined) ?? browser.newPage();

export const execute = ({
  flags,
  ...execution
}: Omit<Execution, 'saveProfile'> & { flags: BrowserFlags }): Promise<unknown> =>
  executeWorkflow({
    ...execution,
    readOnly: flags.readOnly,
    isAttached: Boolean(flags.cdpEndpoint),
    saveProfile: (name) => saveProfile(execution.page.browser, name, flags.workdir),
  });

/** Runs a workflow in a browser of its own. `onFailure` sees the page before that closes. */
export async function runAlone(
  { file, flags: given, signal, print, secrets = new Secrets(), onTestUrl }: WorkflowTarget,
  input: unknown,
  onFailure?: (page: Page) => Promise<void>,
): Promise<unknown> {
  secrets.setEnv({ ...librettoVariables(), ...process.env });
  secrets.useAll();
  const log = createLogger(given, secrets.mask);
  const surroundings = { print: (text: string) => print(secrets.mask(text)), readOnly: given.readOnly };
  const cleanUps: (() => unknown)[] = [];
  let verdict: [status: string, summary: string] = ['passed', `${file} passed.`];
  let page: Page | undefined;
  try {
    const workflow = await surrounded(surroundings, () => readWorkflow(file, given));
    await workflow.check(input);
    const flags = flagsFor(workflow, given);
    const { browser, finish } = await startRunBrowser(flags, {
      name: workflow.name,
      signal,
      mask: secrets.mask,
      hide: (secret) => secrets.hide(secret),
      overrides: { onEvent: log.pageEvent },
    });
    cleanUps.push(lendPages(browser), async () => onTestUrl?.((await finish(...verdict)).testUrl));
    page = await firstTab(browser, flags);
    const onPause = async () => log.warn('pause() was skipped. Run with --session NAME to stop at it.');
    const execution = { file, workflow, input, page, session: workflow.name, flags, warn: log.warn, onPause };
    const output = await untilAborted(
      surrounded(surroundings, () => execute(execution)),
      signal,
    );
    const masked = secrets.maskValue(output, { keys: true });
    if (JSON.stringify(masked) !== JSON.stringify(output)) log.warn("A secret was masked in the workflow's output.");
    return masked;
  } catch (thrown) {
    const error = secrets.maskError(thrown);
    verdict = ['failed', error.message];
    if (page && !signal?.aborted) await onFailure?.(page);
    throw error;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
