import { probes } from './probe.js';

probes('apis', {
  'fetch and its bodies': [
    '',
    async () => {
      const data = new FormData();
      data.append('f', new File(['x'], 'a.txt'));
      for (const body of [
        'é',
        new URLSearchParams('a=1 2'),
        data,
        new Blob(['b'], { type: 'a/b' }),
        new Uint8Array([65]),
      ])
        log(await (await fetch(new Request('/mirror', { method: 'post', body, headers: { 'X-A': '1' } }))).json());
      const response = await fetch('/moved');
      const copy = response.clone();
      log(
        response.url,
        response.redirected,
        response.ok,
        response.type,
        response.headers.get('Content-Type'),
        await response.text(),
        await copy.json(),
        response.bodyUsed,
        await response.text().catch((error) => error.name),
      );
      log(
        (await fetch('/none')).status,
        await (await fetch('data:,x')).text(),
        await (await fetch(URL.createObjectURL(new Blob(['y'])))).text(),
        await fetch('/', { body: 'x' }).catch((error) => error.name),
      );
    },
  ],
  'abort and streams': [
    '',
    async () => {
      const controller = new AbortController();
      const response = await fetch('/hang', { signal: controller.signal });
      const text = response.text();
      controller.abort();
      log(
        await text.catch((error) => error.name),
        await fetch('/data', { signal: AbortSignal.abort('why') }).catch((error) => error),
        controller.signal.reason instanceof DOMException,
      );
      for await (const chunk of (await fetch('/data')).body.pipeThrough(new TextDecoderStream())) log(chunk);
      log(
        await new Response(new Blob(['a', 'b']).stream()).text(),
        [
          ...new Headers([
            ['b', '1'],
            ['A', '2'],
            ['b', '3'],
          ]),
        ],
        await Response.json([1]).text(),
        new Response().body,
      );
      const data = new FormData();
      data.append('k', 'v');
      log([...(await new Response(data).formData())]);
    },
  ],
  XMLHttpRequest: [
    '',
    async () => {
      const get = async (url, type = '') => {
        const xhr = new XMLHttpRequest();
        xhr.open('GET', url);
        xhr.responseType = type;
        xhr.send();
        await once(xhr, 'loadend');
        return xhr;
      };
      const xhr = new XMLHttpRequest();
      for (const type of ['readystatechange', 'loadstart', 'load', 'abort', 'loadend'])
        xhr.addEventListener(type, () => log(type, xhr.readyState, xhr.status));
      xhr.open('POST', '/mirror');
      xhr.setRequestHeader('x-a', '1');
      xhr.send('b');
      await once(xhr, 'loadend');
      log(xhr.responseText, xhr.getResponseHeader('CONTENT-TYPE'), xhr.responseURL);
      xhr.open('GET', '/hang');
      xhr.send();
      xhr.abort();
      log(xhr.readyState);
      xhr.open('GET', '/data', false);
      xhr.send();
      log(xhr.response);
      log(
        (await get('/data', 'json')).response,
        (await get('/latin')).responseText,
        (await get('/latin', 'arraybuffer')).response.byteLength,
        (await get('/xml')).responseXML.querySelector('B').getAttribute('c'),
        (await get('/data')).responseXML,
      );
      const slow = new XMLHttpRequest();
      slow.open('GET', '/hang');
      slow.timeout = 20;
      slow.send();
      log((await once(slow, 'timeout')).type, slow.status);
    },
  ],
  EventSource: [
    '',
    async () => {
      const source = new EventSource('/events');
      source.onmessage = (event) => log(event.data);
      const event = await once(source, 'tick');
      source.close();
      log(event.data, event.lastEventId, source.readyState);
    },
  ],
  'blobs and files': [
    '<input type=file>',
    async () => {
      const blob = new Blob(['é', new Uint8Array([33])], { type: 'Text/Plain' });
      const reader = new FileReader();
      reader.readAsDataURL(blob);
      await once(reader, 'load');
      log(blob.size, blob.type, await blob.slice(2).text(), reader.result, `${blob}`);
      const transfer = new DataTransfer();
      transfer.items.add(new File([], 'n'));
      $('input').files = transfer.files;
      log($('input').value, $('input').files.length);
    },
  ],
  'cloning and channels': [
    '',
    async () => {
      const value = {
        map: new Map([[1, new Set([2n])]]),
        date: new Date(5),
        bytes: new Uint16Array([7]),
        error: new RangeError('r'),
        holes: [undefined, Number.NaN],
        pattern: /a/g,
      };
      value.self = value;
      const copy = structuredClone(value);
      log(
        copy.self === copy,
        copy.map,
        +copy.date,
        copy.bytes,
        `${copy.error}`,
        copy.holes,
        `${copy.pattern}`,
        attempt(() => structuredClone(() => {})),
        attempt(() => structuredClone(document.body)),
      );
      const { port1, port2 } = new MessageChannel();
      port1.postMessage({ a: 1 });
      await tick();
      port2.start();
      log((await once(port2, 'message')).data);
      const listener = new BroadcastChannel('c');
      new BroadcastChannel('c').postMessage('b');
      log((await once(listener, 'message')).data);
    },
  ],
  'crypto, geometry and the navigator': [
    '',
    async () => {
      log(
        new Uint8Array(await crypto.subtle.digest('SHA-256', new Uint8Array([97]))).slice(0, 4),
        /^[\da-f]{8}-[\da-f]{4}-4/.test(crypto.randomUUID()),
        crypto.getRandomValues(new Uint32Array(2)).length,
      );
      log(
        new DOMRect(1, 2, 3, 4),
        new DOMMatrix().translate(2, 3).e,
        new DOMException('m', 'AbortError').code,
        DOMException.NOT_FOUND_ERR,
      );
      log(
        navigator.vendor,
        navigator.onLine,
        navigator.cookieEnabled,
        navigator.maxTouchPoints,
        screen.width,
        devicePixelRatio,
        typeof Worker,
        typeof indexedDB,
        document.visibilityState,
      );
    },
  ],
  'newer built-ins': [
    '',
    async () => {
      const { promise, resolve } = Promise.withResolvers();
      resolve(1);
      log(
        await promise,
        Object.groupBy([1, 2, 3], (n) => n % 2),
        await Array.fromAsync([Promise.resolve(2)]),
        new Set([1, 2]).symmetricDifference(new Set([2, 3])),
        [1, 2, 3, 4]
          .values()
          .filter((n) => n > 1)
          .map((n, i) => n * i)
          .take(2)
          .toArray(),
      );
      await cookieStore.set('k', 'v');
      log(
        (await cookieStore.get('k')).value,
        await scheduler.postTask(() => 3),
        `${trustedTypes.createPolicy('p', { createHTML: (text) => `${text}!` }).createHTML('a')}`,
      );
      await cookieStore.delete('k');
      await document.startViewTransition(() => log('updated')).updateCallbackDone;
    },
  ],
  'what libraries test before they trust the browser': [
    '',
    () => {
      log(
        ...[document.querySelectorAll, fetch, MutationObserver, setTimeout, Function.prototype.toString, log].map(
          (one) => /\[native code\]/.test(one),
        ),
        `${window}`,
        `${document}`,
        `${navigator}`,
        Object.keys(document.body),
      );
    },
  ],
});
