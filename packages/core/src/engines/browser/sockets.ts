import type { NetSocket } from '@lp/net/types';
import type { Page, WebSocketRoute } from 'playwright-core';
import type { Activity } from './activity.js';

async function join(route: WebSocketRoute, opening: Promise<NetSocket>, activity: Activity): Promise<void> {
  const socket = await opening.catch(() => undefined);
  if (!socket) return route.close();
  route.onMessage((data) => {
    activity.expectMessage();
    socket.send(data);
  });
  route.onClose((code, reason) => socket.close(code, reason));
  socket.listen((event) => {
    activity.gotMessage();
    if (event.type === 'close') route.close(event).catch(() => {});
    else route.send(typeof event.data === 'string' ? event.data : Buffer.from(event.data));
  });
}

function passThrough(route: WebSocketRoute, activity: Activity): void {
  const server = route.connectToServer();
  route.onMessage((data) => {
    activity.expectMessage();
    server.send(data);
  });
  server.onMessage((data) => {
    activity.gotMessage();
    route.send(data);
  });
}

/** Gives a page that has moved here the connections that it had. Its WebSocket class is then Playwright's. */
export async function carrySockets(
  page: Page,
  activity: Activity,
  socketFor: (url: string) => Promise<NetSocket> | undefined,
): Promise<void> {
  await page.routeWebSocket(/./, (route) => {
    activity.expectMessage();
    const carried = socketFor(route.url());
    return carried ? join(route, carried, activity) : passThrough(route, activity);
  });
}
