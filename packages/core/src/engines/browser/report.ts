import type { EventEmitter } from 'node:events';
import type { Dialog } from '@lp/web/engine/contract';
import type { Page, Request } from 'playwright-core';
import { isTopNavigation } from './activity.js';
import { kindOf } from './interceptor.js';
import type { Traffic } from './traffic.js';
import type { TabHost } from './types.js';

/** Playwright code that listens for dialogs answers them itself. */
const hasOtherListener = (page: Page): boolean => (page as unknown as EventEmitter).listenerCount('dialog') > 1;

/** Passes on what a tab does: console output, dialogs and requests. */
export function report(page: Page, host: TabHost, traffic: Traffic, personAnswers: () => boolean): void {
  page.on('console', (message) => {
    // Chromium's own remarks, such as failed loads, have no arguments.
    if (message.args().length)
      host.emit({ type: 'console', level: message.type().replace('warning', 'warn'), text: message.text() });
  });
  page.on('pageerror', (error) => host.emit({ type: 'pageerror', text: `${error.name}: ${error.message}` }));
  page.on('dialog', (dialog) => {
    const type = dialog.type() as Dialog['type'];
    const { accept, text = dialog.defaultValue() } = host.dialogAnswer();
    host.emit({ type: 'dialog', dialog: { type, message: dialog.message() } });
    if (hasOtherListener(page) || personAnswers()) return;
    (accept || type === 'beforeunload' ? dialog.accept(text) : dialog.dismiss()).catch(() => {});
  });

  const startedAt = new WeakMap<Request, number>();
  const ended = (request: Request): void => {
    if (traffic.takeAnswered(request.method(), request.url())) return;
    const started = startedAt.get(request) ?? Date.now();
    const ms = Date.now() - started;
    const kind = kindOf(request.resourceType());
    const response = request.existingResponse();
    host.requestEnded({
      startedAt: started,
      ms,
      engine: 'browser',
      kind: kind === 'document' && !isTopNavigation(page, request) ? 'frame' : kind,
      method: request.method(),
      url: request.url(),
      requestHeaders: request.headers(),
      requestBody: request.postDataBuffer() ?? undefined,
      status: response?.status(),
      statusText: response?.statusText(),
      responseHeaders: response?.headers(),
      error: request.failure()?.errorText,
      responseBody: async () => response?.body().catch(() => undefined),
    });
  };
  page.on('request', (request) => startedAt.set(request, Date.now()));
  page.on('requestfinished', ended).on('requestfailed', ended);
}
