import { HttpNetwork } from '@lp/net/network';
import { WebTransport } from '@lp/net/web-transport';
import type { Host } from './host.js';

/** For runtimes with only web APIs, such as workerd. It has the `static` engine alone. */
export const webHost: Host = {
  createNetwork: (options, limits) => new HttpNetwork(new WebTransport(options), options, limits),
};
