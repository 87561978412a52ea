// All that a running crawl needs, in one module that loads when one starts.

export { commonHosts } from '@lp/net/patterns';
export { Crawler, DEFAULT_CONCURRENCY } from './crawler.js';
export { Journal } from './journal.js';
export { checkSameCredentials, credentialsIn } from './login.js';
export { keyOfTask } from './scope.js';
export { emptyResult, readingOf, Visitor } from './visitor.js';
