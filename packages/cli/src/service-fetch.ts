import { DEFAULT_LIMITS, VERSION } from '@lp/core/base';
import { proxyOptionsFrom } from '@lp/core/frontend';

/**
 * `fetch` for lp's own calls to a model, a grid or a webhook. It obeys the proxy variables, which Node's does not, and
 * follows no redirect, which would take a key along. The guards and the proxy of pages do not apply.
 */
export const serviceFetch: typeof fetch = async (input, init) => {
  const { createNodeNetwork } = await import('@lp/core/net');
  const request = new Request(input, init);
  const network = createNodeNetwork({ ...proxyOptionsFrom({}), userAgent: `lp/${VERSION}` }, DEFAULT_LIMITS);
  try {
    const response = await network.fetch({
      kind: 'other',
      url: request.url,
      method: request.method,
      headers: Object.fromEntries(request.headers),
      body: request.body ? new Uint8Array(await request.arrayBuffer()) : undefined,
      redirect: 'error',
      signal: init?.signal ?? undefined,
    });
    const { status, statusText, exposedHeaders: headers } = response;
    const body = Buffer.from(await response.bytes());
    return new Response(body.length > 0 ? body : null, { status, statusText, headers });
  } finally {
    await network.close();
  }
};
