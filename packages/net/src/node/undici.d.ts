// undici's entry loads all of `fetch`, which costs more than a page. Its client alone is a quarter of that.
declare module 'undici/lib/dispatcher/client.js' {
  export { Client as default } from 'undici';
}

declare module 'undici/lib/web/websocket/websocket.js' {
  const exports: Pick<typeof import('undici'), 'WebSocket'>;
  export default exports;
}
