import type { ErrorCode } from '@lp/core/base';

/** Errors that another try may not meet. A mistake in the test, or a missing key, is not one. */
export const TRANSIENT: readonly ErrorCode[] = [
  'dns',
  'connection',
  'tls',
  'proxy',
  'bad_response',
  'network_timeout',
  'no_browser',
  'page_crashed',
  'browser_crashed',
  'model',
  'busy',
];
