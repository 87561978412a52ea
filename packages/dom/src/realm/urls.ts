import { withoutFragment } from '@lp/net/url';
import type { UrlParts } from '../services.js';
import { call, parseJson } from './bridge.js';
import { settings } from './settings.js';

export const objectUrls = new Map<string, Blob>();

/** What `URL.createObjectURL` made this URL for. */
export const blobOfUrl = (url: string): Blob | undefined => objectUrls.get(withoutFragment(url));

/** Against the document's base URL by default. Undefined when it cannot be parsed. */
export const resolveUrl = (url: string, base: string = settings.worker?.url ?? document.baseURI): string | undefined =>
  call('resolveUrl', url, base);

export const URL_PARTS = ['protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'] as const;

/** Takes an absolute URL, and sets one part first if asked to. */
export const partsOf = (href: string, part?: string, value?: string): UrlParts =>
  parseJson(call('urlParts', href, part, value));
