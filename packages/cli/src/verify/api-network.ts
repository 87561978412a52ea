import { DEFAULT_LIMITS } from '@lp/core/base';
import { browserOptionsFrom, type CommonFlags } from '@lp/core/frontend';
import { createNodeNetwork, type Network } from '@lp/core/net';

/** The network of API steps: the run's guards and proxy, opened by the first request. */
export class ApiNetwork {
  #opening: Promise<Network> | undefined;

  constructor(private readonly flags: CommonFlags) {}

  readonly open = (): Promise<Network> => {
    this.#opening ??= browserOptionsFrom(this.flags).then((options) =>
      createNodeNetwork(options, { ...DEFAULT_LIMITS, ...options.limits }),
    );
    return this.#opening;
  };

  async close(): Promise<void> {
    const network = await this.#opening?.catch(() => undefined);
    this.#opening = undefined;
    await network?.close();
  }
}
