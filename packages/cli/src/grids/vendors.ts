// LambdaTest and BrowserStack speak CDP on their /puppeteer routes. Their /playwright routes speak another protocol.
import { LpError, messageOf } from '@lp/core/base';
import { serviceFetch } from '../service-fetch.js';
import { credential, type GridRequest, type GridSession, textAt } from './grid.js';

const API_TIMEOUT_MS = 30_000;

const encode = (capabilities: object): string => encodeURIComponent(JSON.stringify(capabilities));

function lambdatest({ name, headless, env }: GridRequest): GridSession {
  const user = credential('lambdatest', env, 'LT_USERNAME');
  const accessKey = credential('lambdatest', env, 'LT_ACCESS_KEY');
  const options = { platform: 'Windows 11', build: env.LT_BUILD_NAME || 'lp', name, user, accessKey, headless };
  const tunnel = env.LT_TUNNEL_NAME ? { tunnel: true, tunnelName: env.LT_TUNNEL_NAME } : {};
  const capabilities = {
    browserName: 'Chrome',
    browserVersion: 'latest',
    'LT:Options': { ...options, ...tunnel, network: true, video: true, console: true },
  };
  return {
    endpoint: `${env.LT_CDP_URL || 'wss://cdp.lambdatest.com/puppeteer'}?capabilities=${encode(capabilities)}`,
    secrets: [accessKey],
    async link(send) {
      const id = textAt(await send('lambdatest_action', { action: 'getTestDetails' }), 'data', 'test_id');
      return `https://automation.lambdatest.com/${id ? `test?testID=${encodeURIComponent(id)}` : 'build'}`;
    },
    report: (send, status, remark) =>
      send('lambdatest_action', { action: 'setTestStatus', arguments: { status, remark } }),
  };
}

function browserstack({ name, env }: GridRequest): GridSession {
  const username = credential('browserstack', env, 'BROWSERSTACK_USERNAME');
  const accessKey = credential('browserstack', env, 'BROWSERSTACK_ACCESS_KEY');
  const capabilities = {
    browser: 'chrome',
    browser_version: 'latest',
    os: 'Windows',
    os_version: '11',
    name,
    build: env.BROWSERSTACK_BUILD_NAME || 'lp',
    'browserstack.username': username,
    'browserstack.accessKey': accessKey,
    // In seconds. The default of 90 can pass while a model thinks.
    'browserstack.idleTimeout': 300,
    ...(env.BROWSERSTACK_LOCAL === 'true' && {
      'browserstack.local': 'true',
      'browserstack.localIdentifier': env.BROWSERSTACK_LOCAL_IDENTIFIER || undefined,
    }),
  };
  return {
    endpoint: `${env.BROWSERSTACK_CDP_URL || 'wss://cdp.browserstack.com/puppeteer'}?caps=${encode(capabilities)}`,
    secrets: [accessKey],
    async link(send) {
      const details = await send('browserstack_executor', { action: 'getSessionDetails' });
      const [build, session] = [textAt(details, 'build_hashed_id'), textAt(details, 'hashed_id')];
      const path = build && session ? `builds/${build}/sessions/${session}` : 'dashboard';
      return textAt(details, 'browser_url') ?? `https://automate.browserstack.com/${path}`;
    },
    report: (send, status, reason) =>
      send('browserstack_executor', { action: 'setSessionStatus', arguments: { status, reason } }),
  };
}

async function browserbase({ viewport, env }: GridRequest): Promise<GridSession> {
  const apiKey = credential('browserbase', env, 'BROWSERBASE_API_KEY');
  const projectId = env.BROWSERBASE_PROJECT_ID || undefined;
  const post = async (path: string, body: object): Promise<unknown> => {
    try {
      const response = await serviceFetch(`${env.BROWSERBASE_BASE_URL || 'https://api.browserbase.com'}/v1/${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'x-bb-api-key': apiKey },
        body: JSON.stringify({ projectId, ...body }),
        signal: AbortSignal.timeout(API_TIMEOUT_MS),
      });
      const reply: unknown = await response.json().catch(() => undefined);
      if (response.ok) return reply;
      throw new Error(`it answered ${response.status} ${textAt(reply, 'message') ?? response.statusText}`);
    } catch (error) {
      const reason = messageOf((error as Error).cause ?? error).replaceAll(apiKey, '*****');
      throw new LpError('no_browser', `Browserbase failed: ${reason}`, {
        hint: "Check BROWSERBASE_API_KEY and BROWSERBASE_PROJECT_ID, and the plan's limit on sessions.",
      });
    }
  };
  const session = await post('sessions', viewport ? { browserSettings: { viewport } } : {});
  const [id, endpoint] = [textAt(session, 'id'), textAt(session, 'connectUrl')];
  if (!id || !endpoint)
    throw new LpError('no_browser', 'Browserbase made no session.', { hint: 'Check BROWSERBASE_BASE_URL.' });
  const path = `sessions/${encodeURIComponent(id)}`;
  return {
    endpoint,
    secrets: [apiKey, endpoint],
    link: async () => `https://www.browserbase.com/${path}`,
    release: async () => void (await post(path, { status: 'REQUEST_RELEASE' })),
  };
}

export const GRIDS = { lambdatest, browserstack, browserbase };
