// `@lp/core/server`: the guarded HTTP server.

export { bounded, collect } from '@lp/net/body';
export { Hono } from 'hono';
export { Refusal, requireToken } from '../server/access.js';
export { listen } from '../server/listen.js';
export { failure } from '../worker/replies.js';
