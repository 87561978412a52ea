export { LpError } from '@lp/base/errors';
export { crawl } from './crawl/index.js';
export { createBrowser, fetchPage } from './create-browser.js';
export type * from './public-types.js';
