import { type ErrorCode, LpError, messageOf, toLpError } from '@lp/base/errors';
import { MalformedReplyError } from '../transport.js';
import { bareUrl } from '../url.js';

const codeOf = (thrown: unknown) => String((thrown as { code?: unknown } | undefined)?.code ?? '');

export class SocketClosedError extends Error {}

/** The socket had closed before a byte of the request was written, so even a write can go on another. */
export class NotSentError extends SocketClosedError {}

/** undici reports a reply that it will not take, such as an unasked 100, as a fault of the socket, with these words. */
const REFUSED_REPLY = /^bad (?:response|upgrade)$/;

const isRefusedReply = (thrown: unknown): boolean =>
  (thrown as Error)?.name === 'HTTPParserError' ||
  (codeOf(thrown) === 'UND_ERR_SOCKET' && REFUSED_REPLY.test(messageOf(thrown)));

/** Whether the other side closed the connection, or the request's stream of it. */
export const isHangUp = (thrown: unknown): boolean =>
  thrown instanceof SocketClosedError ||
  (/^(?:ECONNRESET|EPIPE|UND_ERR_(?:SOCKET|INFO|RES_CONTENT_LENGTH_MISMATCH)|ERR_HTTP2_(?:.*_ERROR|GOAWAY_SESSION|INVALID_SESSION|STREAM_CANCEL))$/.test(
    codeOf(thrown),
  ) &&
    !isRefusedReply(thrown));

/** Turns an error from a socket or a driver into one that says what to do. */
export function networkError(thrown: unknown, url: URL): LpError {
  if (thrown instanceof LpError || (thrown instanceof Error && /^(Abort|Timeout)Error$/.test(thrown.name)))
    return toLpError(thrown);
  const { host } = url;
  const code = codeOf(thrown);
  const error = (name: ErrorCode, message: string, hint: string) =>
    new LpError(name, message, { hint, url: bareUrl(url), cause: thrown });

  if (code === 'ECONNREFUSED')
    return error(
      'connection',
      `${host} refused the connection.`,
      'Check the host and port, and that the server is running.',
    );
  if (code === 'ETIMEDOUT')
    return error(
      'network_timeout',
      `${host} did not answer in time.`,
      'Check the server and your network, then try again.',
    );
  if (isHangUp(thrown))
    return error(
      'connection',
      `${host} closed the connection before its response was complete.`,
      'Try again. If this was a write, check first whether it arrived.',
    );
  if (isRefusedReply(thrown) || code === 'UND_ERR_HEADERS_OVERFLOW') return new MalformedReplyError(url, thrown);
  if (/^(?:ERR_INVALID_|UND_ERR_(?:INVALID_ARG|NOT_SUPPORTED))/.test(code))
    return error(
      'usage',
      `The request to ${host} is not valid: ${messageOf(thrown)}.`,
      'Check its method, headers and cookies.',
    );
  return error(
    'connection',
    `The connection to ${host} failed: ${messageOf(thrown)}.`,
    'Check the address and your network.',
  );
}

export function tlsError(thrown: unknown, url: URL): LpError {
  const isCertificate = /cert|signature/i.test(codeOf(thrown) + messageOf(thrown));
  const reason = (thrown as { reason?: string }).reason ?? messageOf(thrown);
  return new LpError('tls', `The secure connection to ${url.host} failed: ${reason}.`, {
    hint: isCertificate
      ? 'Trust its authority with NODE_EXTRA_CA_CERTS, or pass --insecure to accept any certificate.'
      : 'Check whether the URL should start with http.',
    url: bareUrl(url),
    cause: thrown,
  });
}

export const closedError = (): LpError =>
  new LpError('closed', 'The browser is closed.', { hint: 'Create a new one.' });
