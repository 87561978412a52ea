// Runs a loaded workflow on a page.
import type { Page } from '@lp/core';
import { LpError } from '@lp/core/base';
import { playwrightOf } from '@lp/core/internal';
import type { Workflow } from './define.js';
import { describeFailure } from './load.js';
import { withPauseHandler } from './pause.js';
import { refuseNodeWrites } from './surroundings.js';

export interface Execution {
  file: string;
  workflow: Workflow;
  input: unknown;
  page: Page;
  session: string;
  readOnly?: boolean;
  /** The browser is one that lp attached to, which stays on the page that it has. */
  isAttached?: boolean;
  warn(text: string): void;
  onPause(): Promise<void>;
  saveProfile(name: string): Promise<unknown>;
}

export const profileOf = ({ definition: { authProfile } }: Workflow) =>
  typeof authProfile === 'string' ? { name: authProfile, refresh: false } : authProfile;

/** Resolves with the checked output, as JSON gives it. */
export async function executeWorkflow(execution: Execution): Promise<unknown> {
  const { file, workflow, input, page, session, onPause } = execution;
  const { startUrl, recoveryAction } = workflow.definition;
  if (recoveryAction) execution.warn('lp does not use recoveryAction.');
  const handles = await playwrightOf(page);
  if (execution.readOnly) refuseNodeWrites(handles.context);
  try {
    const staysPut = execution.isAttached && page.url !== 'about:blank';
    if (startUrl && !staysPut) await handles.page.goto(startUrl);
    const output = await withPauseHandler(onPause, () => workflow.run({ session, page: handles.page }, input));
    const profile = profileOf(workflow);
    if (profile?.refresh) await execution.saveProfile(profile.name);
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
