import { once } from 'node:events';
import { statSync } from 'node:fs';
import { LpError } from '@lp/core/base';
import {
  addCommonFlags,
  browserOptionsFrom,
  type CommonFlags,
  commandSecrets,
  createLogger,
  interruption,
  seconds,
  startBrowser,
  VIEWPORT,
  wholeNumber,
} from '@lp/core/frontend';
import type { Command } from 'commander';
import type { ServerOptions } from './options.js';

interface Flags extends CommonFlags {
  port?: number;
  host?: string;
  token?: string;
  idleTimeout?: number;
  maxClients?: number;
  maxBytes?: number;
  uploadDir?: string;
}

function checkFlags({ port, host, idleTimeout, maxClients, workdir, uploadDir }: Flags): void {
  if (port === undefined && (host ?? idleTimeout ?? maxClients) !== undefined)
    throw new LpError('usage', '--host, --idle-timeout and --max-clients are for HTTP.', { hint: 'Add --port.' });
  for (const [flag, folder] of Object.entries({ '--workdir': workdir, '--upload-dir': uploadDir }))
    if (folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new LpError('usage', `${flag} ${folder} is not a folder.`, { hint: 'Create it first.' });
}

async function optionsFrom(flags: Flags): Promise<ServerOptions> {
  const { workdir, uploadDir, maxBytes, logLevel = 'warn', logFormat } = flags;
  // A bad profile or cookie file should stop the start, not fail every call.
  const browserOptions = await browserOptionsFrom(flags);
  // An attached browser gives all who ask for nothing special its default profile, which HTTP clients must not share.
  if (flags.cdpEndpoint) browserOptions.viewport ??= VIEWPORT;
  const createBrowser: ServerOptions['createBrowser'] =
    flags.port === undefined
      ? (options) => startBrowser(flags, options)
      : async (options) => (await import('@lp/core')).createBrowser({ ...browserOptions, ...options });
  return {
    createBrowser,
    secrets: commandSecrets(),
    workdir,
    uploadDir,
    maxBytes,
    logLevel,
    logFormat,
    timeout: flags.timeout && flags.timeout * 1000,
  };
}

async function serveOnPort(port: number, flags: Flags, options: ServerOptions): Promise<void> {
  const { host, maxClients, idleTimeout, token } = flags;
  const log = createLogger(flags);
  if (flags.cookieJar)
    log.warn('Over HTTP --cookie-jar is read but never written, as each client has its own cookies.');
  const { serveHttp } = await import('./http/serve.js');
  const server = await serveHttp({
    ...options,
    port,
    host,
    token,
    maxClients,
    idleTimeout: idleTimeout && idleTimeout * 1000,
  });
  process.stderr.write(`Serving MCP at ${server.url}\n`);
  if (!interruption.aborted) await once(interruption, 'abort');
  await server.close();
}

/** The flags and action of `lp mcp` and `lp-mcp`. */
export function define(command: Command): void {
  command
    .option(
      '--port <port>',
      'serve Streamable HTTP at /mcp in place of stdio; 0 picks a free port',
      wholeNumber('--port', 0),
    )
    .option('--host <address>', 'the address to listen on (default 127.0.0.1); any but loopback needs a token')
    .option('--token <token>', 'require this bearer token (or LP_MCP_TOKEN)')
    .option('--max-clients <n>', 'the most HTTP clients at once (default 50)', wholeNumber('--max-clients'))
    .option(
      '--idle-timeout <seconds>',
      "close an HTTP client's browser after this long unused (default 1800)",
      seconds('--idle-timeout'),
    )
    .option('--max-bytes <n>', 'the size cap on each result (default 20000; 0 for none)', wholeNumber('--max-bytes', 0))
    .option('--upload-dir <folder>', 'let clients upload the files in this folder')
    .option('--workdir <folder>', 'the folder that clients may write scripts under (default: the current one)');
  addCommonFlags(command, { timeout: 'each call' }).action(async (flags: Flags) => {
    checkFlags(flags);
    flags.token ??= process.env.LP_MCP_TOKEN;
    // No client may type the token into a page as $LP_MCP_TOKEN.
    delete process.env.LP_MCP_TOKEN;
    const options = await optionsFrom(flags);
    if (flags.port !== undefined) return serveOnPort(flags.port, flags, options);
    const { serveStdio } = await import('./stdio.js');
    await serveStdio({ ...options, signal: interruption });
  });
}
