import { type LpError, messageOf } from '@lp/base/errors';
import { within } from '@lp/base/time';
import { isWrite } from '@lp/net/types';
import { unsupportedType } from '@lp/web/html/source';
import type { Page, Response } from 'playwright-core';
import { isTopNavigation } from './activity.js';
import { crashError, navigationError } from './errors.js';
import type { Traffic } from './traffic.js';
import type { Commit, Visit } from './types.js';

/** Follows the navigations of a tab's main frame, whoever starts them. */
export class Navigations {
  /** Chromium has put its own error page in the place of a page that did not load. */
  showsFailure = false;
  answersWrite = false;
  readonly #page: Page;
  readonly #traffic: Traffic;
  readonly #committed: (commit: Commit) => void;
  #asked = 'about:blank';
  #response: Response | undefined;
  #lastType = 'a download';
  #failure: LpError | undefined;

  constructor(page: Page, traffic: Traffic, committed: (commit: Commit) => void) {
    this.#page = page;
    this.#traffic = traffic;
    this.#committed = committed;
    page.on('request', (request) => {
      if (isTopNavigation(page, request)) this.#asked = request.url();
    });
    page.on('response', (response) => {
      if (!isTopNavigation(page, response.request())) return;
      this.#response = response;
      this.#lastType = response.headers()['content-type'] ?? 'a download';
    });
    page.on('requestfailed', (request) => {
      if (!isTopNavigation(page, request)) return;
      const text = request.failure()?.errorText ?? '';
      // Downloads, 204s and navigations that another replaced are aborted. An error status with no body "fails".
      if (text.includes('ERR_ABORTED')) {
        if (this.#response?.request() === request) this.#response = undefined;
      } else if (!text.includes('RESPONSE_CODE_FAILURE'))
        this.#failure = traffic.refusal ?? navigationError(request.url(), text);
    });
    // Playwright's event comes in order with its responses, but also for navigations within a document.
    page.on('framenavigated', (frame) => {
      if (frame !== page.mainFrame()) return;
      const response = this.#response;
      this.#response = undefined;
      this.showsFailure = !response && frame.url().startsWith('chrome-error:');
      if (response) this.answersWrite = isWrite(response.request().method());
      if (response) committed({ url: this.url, status: response.status(), headers: response.headers() });
    });
  }

  get url(): string {
    const url = this.#page.url();
    return url.startsWith('chrome-error:') ? this.#asked : url;
  }

  /** Why the page's own last navigation failed. It is told once. */
  takeFailure(): LpError | undefined {
    const failure = this.#failure;
    this.#failure = undefined;
    return failure;
  }

  async go(visit: Visit): Promise<void> {
    const { url, referrer } = visit;
    const page = this.#page;
    this.#failure = undefined;
    this.#traffic.expect(visit);
    try {
      const response = await page.goto(url, { waitUntil: 'commit', timeout: 0, referer: referrer || undefined });
      if (!response && !/^https?:/.test(url)) this.#committed({ url, status: 200, headers: {} });
    } catch (error) {
      const text = messageOf(error);
      if (/interrupted by another navigation|RESPONSE_CODE_FAILURE/.test(text)) return;
      if (/Download is starting/.test(text)) throw unsupportedType(this.#lastType, url);
      // The error page follows, and would interrupt the next navigation.
      if (this.takeFailure())
        await within(
          1000,
          page.waitForEvent('framenavigated').catch(() => {}),
        );
      throw this.#traffic.refusal ?? (text.includes('net::') ? navigationError(url, text) : crashError(url));
    }
  }
}
