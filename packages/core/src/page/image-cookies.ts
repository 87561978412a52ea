// The light engines load no images, but an image can set a cookie that the site then asks for: a session, a captcha.
import { within } from '@lp/base/time';
import { isSameSite } from '@lp/net/site';
import { isHttp, tryUrl } from '@lp/net/url';
import { baseUrlOf } from '@lp/web/read/urls';
import { filterElements } from '@lp/web/read/walk';
import type { Loaded } from './loaded.js';
import type { TabState } from './tab-state.js';

const MOST_IMAGES = 12;
/** An image that takes longer is left to arrive by itself. */
const WAIT_MS = 2000;

const done = new WeakSet<Loaded>();

/** A folder that serves one plain file serves the others of its type alike. A query or no type points to a program. */
function kindOf({ origin, pathname, search }: URL): string {
  const type = /\.(?:png|jpe?g|gif|webp|avif|svg|ico)$/i.exec(pathname)?.[0];
  const folder = pathname.split('/', 2)[1] ?? '';
  return type && pathname.lastIndexOf('/') > 0 ? `${origin}/${folder}/*${type}` : origin + pathname + (search && '?');
}

/**
 * Asks for the site's own images before the user acts on a page or leaves it, for their cookies. It asks for one of
 * each kind, and skips a kind once that has set none.
 */
export async function takeImageCookies(loaded: Loaded, { context, signal }: TabState): Promise<void> {
  if (!loaded.light || done.has(loaded)) return;
  done.add(loaded);
  const { host, fetched } = loaded.light;
  const { url, isPrivate, html } = fetched.source;
  if (!/<img\b/i.test(html)) return;
  const snapshot = await within(
    WAIT_MS,
    loaded.document.snapshot().catch(() => undefined),
  );
  if (!snapshot) return;
  const [page, base] = [new URL(url), baseUrlOf(snapshot.root)];
  const images = new Map<string, URL>();
  for (const { attribs } of filterElements(snapshot.root, ({ name }) => name === 'img')) {
    const image = attribs.src && attribs.loading !== 'lazy' ? tryUrl(attribs.src, base) : undefined;
    if (!image || !isHttp(image) || !isSameSite(page, image) || host.skips(image.href) || host.hasAskedFor(image.href))
      continue;
    if (!context.plainImages.has(kindOf(image))) images.set(kindOf(image), image);
  }
  const asking = [...images].slice(0, MOST_IMAGES).map(async ([kind, { href }]) => {
    const response = await host.fetch({ url: href, kind: 'other', initiator: { url, isPrivate }, signal });
    if (!response.headers['set-cookie']) context.plainImages.add(kind);
    await response.bytes();
  });
  await within(WAIT_MS, Promise.allSettled(asking));
}
