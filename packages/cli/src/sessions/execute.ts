// Runs a loaded workflow on a page.
import type { Browser, Page } from '@lp/core';
import { DEFAULT_LIMITS, LpError, Secrets } from '@lp/core/base';
import { createLogger } from '@lp/core/frontend';
import { adoptOpenTabs, playwrightOf } from '@lp/core/internal';
import { describeFailure, lendPages, loadWorkflow, type Workflow, withPauseHandler } from '@lp/pandascript/internal';
import { startRunBrowser } from '../grids/index.js';
import { untilAborted } from './abort.js';
import { refuseNodeWrites, surrounded } from './playwright-code.js';
import { saveProfile } from './profiles.js';
import type { BrowserFlags } from './protocol.js';
import type { WorkflowTarget } from './run-workflow.js';

export interface Execution {
  file: string;
  workflow: Workflow;
  input: unknown;
  page: Page;
  session: string;
  flags: BrowserFlags;
  warn(text: string): void;
  onPause(): Promise<void>;
}

const profileOf = ({ definition: { authProfile } }: Workflow) =>
  typeof authProfile === 'string' ? { name: authProfile, refresh: false } : authProfile;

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

/** Resolves with the checked output, as JSON gives it. */
export async function execute(execution: Execution): Promise<unknown> {
  const { file, workflow, input, page, session, flags, onPause } = execution;
  const { startUrl, recoveryAction } = workflow.definition;
  if (recoveryAction) execution.warn('lp does not use recoveryAction.');
  const handles = await playwrightOf(page);
  if (flags.readOnly) refuseNodeWrites(handles.context);
  try {
    // A browser that lp attached to stays on the page that it has.
    const staysPut = flags.cdpEndpoint && page.url !== 'about:blank';
    if (startUrl && !staysPut) await handles.page.goto(startUrl);
    const output = await withPauseHandler(onPause, () => workflow.run({ session, page: handles.page }, input));
    const profile = profileOf(workflow);
    if (profile?.refresh) await saveProfile(page.browser, profile.name, flags.workdir);
    const json = JSON.stringify(output);
    return json === undefined ? undefined : JSON.parse(json);
  } catch (thrown) {
    if (!handles.browser.isConnected())
      throw new LpError('browser_crashed', 'The browser ended during the workflow.', { hint: 'Run it again.' });
    throw describeFailure(
      thrown,
      'script_failed',
      'Run it with --session NAME to keep the page open at the failure.',
      file,
    );
  }
}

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
