export * from '../src/worker/index.js';
