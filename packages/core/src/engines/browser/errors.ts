import { type ErrorCode, LpError, messageOf } from '@lp/base/errors';

const NET_ERRORS: [pattern: RegExp, code: ErrorCode, problem: string, hint: string][] = [
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION/, 'dns', 'its host name was not found', 'Check the spelling of the host.'],
  [/CERT_|SSL_/, 'tls', 'its TLS certificate was refused', 'For a server of your own, use --insecure.'],
  [/PROXY|TUNNEL/, 'proxy', 'the proxy did not connect to it', 'Check the host, and --http-proxy if you gave one.'],
  [/TIMED_OUT/, 'network_timeout', 'the server did not answer in time', 'Try again later.'],
  [/TOO_MANY_REDIRECTS/, 'too_many_redirects', 'it redirects in a loop', 'The site may need a cookie or a login.'],
  [/BLOCKED|UNSAFE_/, 'blocked', 'it was blocked', 'Check the port, --allow-hosts and --block-urls.'],
  [/FILE_NOT_FOUND/, 'bad_url', 'there is no such file', 'Check the path.'],
  [/CONNECTION_REFUSED/, 'connection', 'the connection was refused', 'Check the port, and that the server is running.'],
  [/./, 'connection', 'the connection failed', 'Check the address, and that the server is running.'],
];

/** Chromium's name for a network failure, as the error that the light engines give for it. */
export function navigationError(url: string, failure: string): LpError {
  const name = /net::(\w+)/.exec(failure)?.[1] ?? failure;
  const [, code, problem, hint] = NET_ERRORS.find(([pattern]) => pattern.test(name)) ?? (NET_ERRORS.at(-1) as never);
  return new LpError(code, `Cannot load ${url}: ${problem} (${name}).`, { hint, url });
}

export const crashError = (url: string): LpError =>
  new LpError('browser_crashed', 'Chromium, or this tab of it, has stopped.', {
    hint: 'Go to the page again. lp starts a new browser, and repeats no step by itself.',
    url,
  });

/** The page navigated while a call was in it. */
export const lostContext = (error: unknown): boolean =>
  /context was destroyed|Cannot find context|Frame was detached|navigat/i.test(messageOf(error));

/** Playwright's message without the name of its method and its call log. */
export const firstLine = (error: unknown): string => (messageOf(error).split('\n')[0] ?? '').replace(/^\w+\.\w+: /, '');

export const shortMessage = (error: unknown): string => firstLine(error).replace(/^Error: /, '');

export function actionError(error: unknown, url: string): LpError {
  const log = messageOf(error);
  if (/not attached|was detached/.test(log))
    return new LpError('stale_node', 'The element left the page.', { hint: 'Look at the page again.', url });
  if (/Unknown key/.test(log))
    return new LpError('usage', shortMessage(error), { hint: 'Use a key name such as Enter, Tab, ArrowDown or a.' });
  const cover = /(<[^\n]{0,160}?>)[^\n]* intercepts pointer events/.exec(log)?.[1];
  const state = /element is (not \w+|outside of the viewport)/.exec(log)?.[1];
  const problem = cover ? `${cover} covers it` : state ? `it is ${state}` : shortMessage(error);
  return new LpError('not_actionable', `The element cannot be used: ${problem}.`, {
    hint: cover ? 'Close what covers it first.' : 'Wait until the page shows it, or choose another element.',
    url,
  });
}
