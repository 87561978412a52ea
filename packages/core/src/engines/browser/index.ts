import { unlessAborted } from '@lp/base/abort';
import { onAbort } from '@lp/base/time';
import { VIEWPORT } from '@lp/web/engine/contract';
import type { BrowserContext, Page } from 'playwright-core';
import type { Channel } from './channel.js';
import { crashError } from './errors.js';
import { INSTALL_AGENT } from './in-page.js';
import type { Owner } from './interceptor.js';
import { type Connection, connect } from './launch.js';
import { StateSync } from './state-sync.js';
import { Tab, type TabContext, type Tenure } from './tab.js';
import { TabPool } from './tab-pool.js';
import { gateOf } from './traffic.js';
import type { ChromiumEngine, ChromiumSettings, TabHost } from './types.js';

/** Interception cannot see WebSockets or the address that a name resolves to. A proxy of lp's own can. */
async function proxyFor({ network }: ChromiumSettings, { attached }: Connection) {
  const { allowHosts, blockPrivateNetworks, resolveHost, proxy } = network.options;
  if (attached || !(allowHosts || blockPrivateNetworks || resolveHost || proxy)) return undefined;
  return (await import('@lp/net/guard-proxy')).startGuardProxy(network);
}

async function distrustOf({ network }: ChromiumSettings, { attached }: Connection) {
  if (attached || network.options.insecure || !process.env.NODE_EXTRA_CA_CERTS) return undefined;
  return (await import('@lp/net/node/extra-authorities')).privateAuthorityTest(network.options);
}

/** A round trip for each request is dear on a remote browser, so it is paid only for guards that the user asked for. */
function needsInterception({ network }: ChromiumSettings, { attached }: Connection): boolean {
  const { allowHosts, blockUrls, blockPrivateNetworks, obeyRobots, readOnly, headers } = network.options;
  return !attached || [allowHosts, blockUrls, blockPrivateNetworks, obeyRobots, readOnly, headers].some(Boolean);
}

async function start(settings: ChromiumSettings, connection: Connection): Promise<ChromiumEngine> {
  const { browser, interceptor, attached, gone } = connection;
  const { network, viewport, headed } = settings;
  const proxy = await proxyFor(settings, connection);
  const borrowed = attached && !settings.ownContext ? browser.contexts()[0] : undefined;
  const context: BrowserContext =
    borrowed ??
    (await browser.newContext({
      userAgent: attached ? network.options.userAgent : network.userAgent,
      viewport: viewport ?? (headed ? null : VIEWPORT),
      ignoreHTTPSErrors: network.options.insecure,
      proxy: proxy && { server: proxy.server },
    }));
  await context.addInitScript(INSTALL_AGENT);
  if (needsInterception(settings, connection)) await interceptor.enable();
  const sync = new StateSync(context, network.cookies, settings.siteData);
  const gate = gateOf(network, await distrustOf(settings, connection));
  const egress = { network, gate, direct: !attached && !proxy };
  const shared: TabContext = { context, browser, settings, interceptor, sync, gone, egress };
  const owner: Owner = {
    decide: async (request) => (proxy && request.url === proxy.greeting ? { type: 'continue' } : gate(request)),
    loginFor: (origin) =>
      origin === proxy?.server ? { username: proxy.username, password: proxy.password } : network.loginFor(origin),
  };
  let contextId = '';
  let proxyLogin: Promise<unknown> | undefined;

  async function channelTo(page: Page): Promise<Channel> {
    const session = await context.newCDPSession(page);
    const [{ targetInfo }] = await Promise.all([session.send('Target.getTargetInfo'), session.send('Page.enable')]);
    contextId = targetInfo.browserContextId ?? '';
    if (!borrowed) interceptor.contexts.set(contextId, owner);
    // A WebSocket's challenge cannot be answered, so a first request puts the proxy's login in Chromium's cache.
    proxyLogin ??= proxy && page.goto(proxy.greeting).catch(() => {});
    await proxyLogin;
    return { page, session, frameId: targetInfo.targetId };
  }

  const openChannel = (): Promise<Channel> =>
    unlessAborted(context.newPage().then(channelTo), gone).catch((error) => {
      throw browser.isConnected() ? error : crashError('about:blank');
    });
  const pool = new TabPool(openChannel);
  const stopListening = onAbort(gone, () => pool.drain());

  function bind(channel: Channel, host: TabHost, tenure: Tenure): Tab {
    const tab = new Tab(channel, shared, host, tenure);
    channel.page.on('popup', (popup) => {
      if (tab.traffic.replay?.blocksPopups) void popup.close().catch(() => {});
      else host.popup((popupHost) => adopt(popup, popupHost, { is: 'own' }));
    });
    return tab;
  }

  async function adopt(page: Page, host: TabHost, tenure: Tenure): Promise<Tab> {
    const tab = bind(await channelTo(page), host, tenure);
    await tab.adopt();
    return tab;
  }

  return {
    get alive() {
      return browser.isConnected();
    },
    newTab: async (host) => bind(await openChannel(), host, { is: 'own' }),
    // Spare tabs would be in the way in a person's own window.
    lendTab: async (host, url) =>
      borrowed || headed
        ? bind(await openChannel(), host, { is: 'own' })
        : bind(await pool.borrow(url), host, { is: 'lent', pool }),
    existingTabs: () => (borrowed?.pages() ?? []).map((page) => (host) => adopt(page, host, { is: 'found' })),
    interceptAll: () => interceptor.enable(),
    hasDatabases: (origin) => sync.withDatabases.has(origin),
    async pull({ storage } = {}) {
      await sync.syncCookies();
      if (storage && browser.isConnected()) await sync.pullAllStorage();
    },
    async close() {
      stopListening();
      if (!borrowed) await context.close().catch(() => {});
      interceptor.contexts.delete(contextId);
      await Promise.all([proxy?.close(), connection.release()]);
    },
  };
}

export async function createChromiumEngine(settings: ChromiumSettings): Promise<ChromiumEngine> {
  const connection = await connect(settings);
  return unlessAborted(start(settings, connection), connection.gone).catch(async (error) => {
    await connection.release();
    throw error;
  });
}
