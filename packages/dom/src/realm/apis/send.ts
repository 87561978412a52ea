// The one way by which fetch, XMLHttpRequest, EventSource and beacons reach the network.
import { BYTES } from '../dom/slots.js';
import { type OpenRequest, type PageRequest, type RequestListener, request } from '../network.js';
import { queueTask } from '../tasks.js';
import { blobOfUrl } from '../urls.js';
import type { Blob } from './blob.js';
import { decode } from './bytes.js';

export function methodOf(given: string): string {
  const method = `${given}`;
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(method) || /^(connect|trace|track)$/i.test(method))
    throw new TypeError(`'${method}' is not a valid HTTP method.`);
  return method.toUpperCase();
}

function readBlob(url: string, listener: RequestListener): OpenRequest {
  const blob = blobOfUrl(url) as Blob | undefined;
  let rest = blob?.[BYTES].slice() ?? new Uint8Array();
  let isAborted = false;
  const steps = blob
    ? [
        () =>
          listener.head({
            url,
            status: 200,
            statusText: 'OK',
            type: 'basic',
            redirected: false,
            headers: { 'content-type': blob.type, 'content-length': `${blob.size}` },
          }),
        () => listener.data?.(),
        () => listener.end(),
      ]
    : [() => listener.error('No such blob.')];
  for (const step of steps) queueTask(() => isAborted || step());
  const takeBytes = () => {
    const taken = rest;
    rest = new Uint8Array();
    return taken;
  };
  return {
    takeBytes,
    takeText: (encoding) => decode(takeBytes(), encoding),
    abort() {
      isAborted = true;
    },
  };
}

export function send(init: PageRequest, listener: RequestListener): OpenRequest {
  if (init.url.startsWith('blob:')) return readBlob(init.url, listener);
  return request(init, listener);
}
