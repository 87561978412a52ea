import { addCommonFlags, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import type { ServeFlags } from '../serve/run.js';

export function define(command: Command): void {
  command
    .option('--port <n>', 'the port to listen on; 0 takes a free one (default PORT, or 8080)', wholeNumber('--port', 0))
    .option('--host <address>', 'the address to listen on; any but loopback needs a token', '127.0.0.1')
    .option('--token <text>', 'the bearer token that callers must send (or LP_SERVE_TOKEN)')
    .option('--allow-private-networks', 'let callers reach loopback and private addresses')
    .option('--concurrency <n>', 'pages at once (default 8)', wholeNumber('--concurrency'))
    .option(
      '--max-queue <n>',
      'pages that may wait; further requests get 429 (default 100)',
      wholeNumber('--max-queue', 0),
    );
  addCommonFlags(command, { timeout: 'each page (default 30)' })
    .addHelpText(
      'after',
      `\nExample:\n  curl localhost:8080/fetch -d '{"url": "https://example.com", "extract": {"title": "h1"}}'`,
    )
    .action(async (flags: ServeFlags) => (await import('../serve/run.js')).runServe(flags));
}
