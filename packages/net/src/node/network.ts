import type { Limits } from '@lp/base/limits';
import { HttpNetwork } from '../network.js';
import type { NetworkOptions } from '../types.js';
import { NodeTransport } from './transport.js';

export const createNodeNetwork = (options: NetworkOptions, limits: Limits): HttpNetwork =>
  new HttpNetwork(new NodeTransport(options, limits), options, limits);
