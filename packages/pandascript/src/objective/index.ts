export { type CachedLine, lineOf, RunCache } from './cache.js';
export { HEADER as CACHE_HEADER } from './cache-files.js';
export { MODEL_ACTIONS } from './cached-steps.js';
export type { AskModel, ModelOutcome, ModelStep } from './model.js';
export { PlanRun } from './runner.js';
