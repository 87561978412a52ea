import { LpError, messageOf, toLpError } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { fixedAddresses, isPrivateAddress, privateAddressError } from './address.js';
import { bounded, collect, NO_BODY } from './body.js';
import { addHeader } from './headers.js';
import type { Body, Hop, Reply, Transport } from './transport.js';
import type { HeaderMap, NetworkOptions } from './types.js';
import { bareUrl } from './url.js';

/**
 * For runtimes that have `fetch` and no sockets. The runtime resolves names itself and does not tell the address, so
 * only addresses in URLs, and those from `resolveHost`, can be checked here.
 */
export class WebTransport implements Transport {
  readonly #options: NetworkOptions;

  constructor(options: NetworkOptions) {
    if (options.proxy || options.insecure)
      throw new LpError('usage', 'This runtime supports neither the proxy nor the insecure option.', {
        hint: 'Leave them out.',
      });
    this.#options = options;
  }

  async send({ url, method, headers, body, allowPrivate, signal, limits }: Hop): Promise<Reply> {
    const address = bareUrl(url);
    const isPrivate = await this.isPrivate(url.hostname);
    if (isPrivate && !allowPrivate) throw privateAddressError(url);
    const explain = (cause: unknown) => {
      if (signal?.aborted || cause instanceof LpError) return toLpError(signal?.reason ?? cause);
      return new LpError('connection', `The request to ${url.host} failed: ${messageOf(cause)}`, {
        hint: 'Check the address, and that this runtime may reach it.',
        url: address,
        cause,
      });
    };
    const response = await fetch(address, {
      method,
      headers,
      body: body as BodyInit,
      redirect: 'manual',
      signal,
    }).catch((cause) => {
      throw explain(cause);
    });
    const received: HeaderMap = {};
    for (const [name, value] of response.headers) addHeader(received, name, value);
    const { status, statusText, body: stream } = response;
    return {
      status,
      statusText,
      headers: received,
      isPrivate,
      body: stream ? this.#bodyOf(stream, address, limits, explain) : NO_BODY,
    };
  }

  async isPrivate(hostname: string): Promise<boolean> {
    const addresses = fixedAddresses(hostname) ?? (await this.#options.resolveHost?.(hostname).catch(() => []));
    return addresses?.some(isPrivateAddress) ?? false;
  }

  async close(): Promise<void> {}

  #bodyOf(stream: ReadableStream<Uint8Array>, url: string, limits: Limits, explain: (cause: unknown) => LpError): Body {
    let whole: Promise<Uint8Array> | undefined;
    async function* chunks() {
      try {
        yield* bounded(stream, limits.bodyBytes, () => limitError('bodyBytes', limits, url));
      } catch (cause) {
        throw explain(cause);
      }
    }
    return {
      bytes() {
        whole ??= collect(chunks());
        return whole;
      },
      chunks,
      cancel: () => void stream.cancel().catch(() => {}),
    };
  }
}
