// `@lp/core/frontend`: the flags, logging and exits that the `lp`, `lp-mcp` and `lp-bench` programs share.
// It loads no engine until asked.

export { ENGINES, VIEWPORT } from '@lp/web/engine/contract';
export { findChrome } from '../engines/browser/find.js';
export { isReplaceable, markAsOwn } from '../files/ownership.js';
export { type Profile, readProfile, writeProfile } from '../files/profiles.js';
export { replaceablePath, writablePath } from '../tools/paths.js';
export { browserOptionsFrom, keepCookieJar, proxyOptionsFrom, startBrowser } from './browser.js';
export { addCommonFlags, type CommonFlags, list, seconds, wholeNumber } from './flags.js';
export { createLogger, type LogFlags, type Logger, printable } from './logger.js';
export { interruption, printError, runCommand, runMain, setGracePeriod } from './main.js';
export { commandSecrets } from './secrets.js';
