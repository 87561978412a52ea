export * from './cli.js';
export * from './needs.js';
export * from './pdf.js';
export * from './processes.js';
export * from './server.js';
