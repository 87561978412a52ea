import { LpError } from '@lp/base/errors';
import { LIMITS, type Limits } from '@lp/base/limits';
import { ENGINES, type EngineName } from '@lp/web/engine/contract';
import type { Command } from 'commander';
import { LOG_FORMATS, LOG_LEVELS, type LogFlags } from './logger.js';

export interface CommonFlags extends LogFlags {
  engine?: EngineName | 'auto';
  /** In seconds. */
  timeout?: number;
  allowHosts?: string[];
  blockUrls?: string[];
  blockPrivateNetworks?: boolean;
  obeyRobots?: boolean;
  loadTrackers?: boolean;
  allowFileUrls?: boolean;
  readOnly?: boolean;
  insecure?: boolean;
  insecureDisableTlsHostVerification?: boolean;
  httpProxy?: string;
  httpHeader?: Record<string, string>;
  userAgent?: string;
  cookie?: string;
  cookieJar?: string;
  auth?: string;
  cdpEndpoint?: string;
  chrome?: string;
  headless?: boolean;
  headed?: boolean;
  viewport?: { width: number; height: number };
  learn?: boolean;
  limit?: Partial<Limits>;
  workdir?: string;
}

const refuse = (flag: string, text: string, wanted: string): LpError =>
  new LpError('usage', `${flag} cannot be "${text}".`, { hint: `Give ${wanted}.` });

/** A commander parser for a whole number of at least `min`. */
export const wholeNumber =
  (flag: string, min = 1) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min) return Number(text);
    throw refuse(flag, text, `a whole number of ${min} or more`);
  };

/** A commander parser for a length of time in seconds. Timers overflow past 2^31 milliseconds. */
export const seconds =
  (flag: string) =>
  (text: string): number => {
    if (Number(text) > 0 && Number(text) <= 2_000_000) return Number(text);
    throw refuse(flag, text, 'a number of seconds above zero, such as 30 or 2.5');
  };

/** A commander parser for a flag that repeats or takes a comma-separated list. */
export const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').flatMap((item) => item.trim() || []),
];

function header(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([\t\x20-\x7e\x80-\xff]*)$/.exec(text) ?? [];
  if (name && value !== undefined) return { ...earlier, [name]: value.trim() };
  // The value may be a credential, so it is not repeated.
  throw new LpError('usage', 'An --http-header is malformed.', {
    hint: 'Give one line such as "Accept-Language: de".',
  });
}

function viewport(text: string): { width: number; height: number } {
  const [, width, height] = /^([1-9]\d{1,3})x([1-9]\d{1,3})$/i.exec(text) ?? [];
  if (!width) throw refuse('--viewport', text, 'a width and a height, such as 1280x720');
  return { width: Number(width), height: Number(height) };
}

function limit(text: string, earlier: Partial<Limits> = {}): Partial<Limits> {
  const [name = '', value = ''] = text.split('=');
  if (!Object.hasOwn(LIMITS, name))
    throw refuse('--limit', text, `NAME=N, where NAME is one of ${Object.keys(LIMITS).join(', ')}`);
  return { ...earlier, [name]: wholeNumber(`--limit ${name}`, 0)(value) };
}

/** Lightpanda's flags that tune only its own engine. They are accepted, so that existing configs start. */
const IGNORED_FLAGS = [
  '--http-timeout <value>',
  '--http-connect-timeout <value>',
  '--http-max-concurrent <value>',
  '--http-max-host-open <value>',
  '--http-cache-dir <value>',
  '--log-filter-scopes <value>',
  '--watchdog-ms <value>',
  '--enable-external-stylesheets',
];

/** Adds the flags of every command that opens pages. `timeout` says what `--timeout` bounds in this one. */
export function addCommonFlags(command: Command, { timeout = 'the whole run' }: { timeout?: string } = {}): Command {
  const option = (flags: string, description?: string) => command.createOption(flags, description);
  const groups = {
    'Engine:': [
      option('--engine <name>', 'pin an engine; auto picks the cheapest that is right').choices(['auto', ...ENGINES]),
      option('--timeout <seconds>', `time allowed for ${timeout}`).argParser(seconds('--timeout')),
      option('--chrome <path>', 'the Chrome, Chromium or Edge to start (or CHROME_PATH)'),
      option('--cdp-endpoint <url>', 'attach to a running browser'),
      option('--headless', 'show no window (the default)'),
      option('--headed', 'show a browser window').conflicts('headless'),
      option('--viewport <WxH>', 'window size (default 1280x720)').argParser(viewport),
      option('--learn', 'skip scripts on templates where they proved to change nothing'),
      option('--no-learn', 'run the scripts of every page'),
      option('--limit <name=n>', 'change a limit; repeats').argParser(limit),
    ],
    'Network:': [
      option('--allow-hosts <list>', 'block every other host, on every engine').argParser(list),
      option('--block-urls <patterns>', 'block URLs that match; * matches anything').argParser(list),
      option('--block-private-networks', 'block loopback and private addresses'),
      option('--obey-robots', 'obey robots.txt'),
      option('--load-trackers', 'load the well-known trackers that lp skips'),
      option('--allow-file-urls', 'allow opening file: URLs'),
      option('--read-only', 'refuse every request but GET, HEAD and OPTIONS'),
      option('--insecure', 'accept any TLS certificate'),
      option('--insecure-disable-tls-host-verification').hideHelp(),
      option('--http-proxy <url>', 'HTTP or SOCKS5 proxy (or HTTPS_PROXY, HTTP_PROXY, ALL_PROXY, NO_PROXY)'),
      option('--http-header <"Name: value">', 'send this header; repeats').argParser(header),
      option('--user-agent <text>', 'the User-Agent of every engine'),
      ...IGNORED_FLAGS.map((flags) => option(flags).hideHelp()),
    ],
    'State and logs:': [
      option('--cookie <file>', 'load cookies from a JSON or cookies.txt file'),
      option('--cookie-jar <file>', 'load cookies from this file if it exists, and save them to it at the end'),
      option('--auth <profile>', 'start logged in, from a profile kept with lp save'),
      option('--workdir <folder>', 'the folder that holds .lp/ (default: the current one)'),
      option('--log-level <level>', 'how much goes to stderr (default warn)').choices(LOG_LEVELS),
      option('--log-format <format>', 'the form of log lines (default pretty)').choices(LOG_FORMATS),
    ],
  };
  // A command that declared a flag first keeps its own meaning of it.
  for (const [heading, options] of Object.entries(groups))
    for (const each of options)
      if (!command.options.some(({ long }) => long === each.long)) command.addOption(each.helpGroup(heading));
  return command;
}
