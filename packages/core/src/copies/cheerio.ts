import { copyPage } from '@lp/web/read/copy';
import { baseUrlOf } from '@lp/web/read/index';
import type { Snapshot } from '@lp/web/read/snapshot';
import { type CheerioAPI, load } from 'cheerio/slim';
import { DomHandler } from 'domhandler';

type Root = Parameters<typeof load>[0];

/** Cheerio over a copy of the page, which is not parsed again. */
export function toCheerio({ root }: Snapshot): CheerioAPI {
  const handler = new DomHandler();
  copyPage(root, handler);
  const baseURI = baseUrlOf(root);
  // Without the last option, `html()` would write every letter past ASCII as an entity.
  return load(handler.root as Root, { baseURI, xml: { xmlMode: false, encodeEntities: 'utf8' } });
}
