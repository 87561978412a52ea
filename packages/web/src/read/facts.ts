// What a crawl needs to know of a page, whatever it was asked to read.

import { isPassword } from './controls.js';
import type { PageElement, Snapshot } from './snapshot.js';
import { detached, normalizeSpaces, textOf, titleOf } from './text.js';
import { hrefOf } from './urls.js';
import { findDeep, isText } from './walk.js';

export interface PageFacts {
  title: string;
  /** Equal for pages with the same text, links and images. Absent when the page has no text. */
  digest?: string;
  /** The page has a link or a button that ends a login. */
  offersLogout: boolean;
  logoutLinks: string[];
  /** The page has one password field. A form that sets a password has two. */
  asksForLogin: boolean;
}

const LOGOUT_IN_URL = /(^|[^a-z])(log|sign)[-_]?(out|off)(\.\w+)?\/?($|[?&#;=])/i;
const LOGOUT_LABEL =
  /^\W*((log|sign)[ -]?(me )?(out|off)|abmelden|ausloggen|(se )?déconne(xion|cter)|cerrar sesión|sair|esci|uitloggen|wyloguj( się)?|выйти|ログアウト|退出登录)( \(.*\))?\W*$/iu;
/** What may be a session id: a long run of letters and digits, with a digit in it. */
const TOKEN = /(?=[a-z]*\d)[a-z\d]{16,}/gi;
const UNSHOWN = new Set(['script', 'style', 'noscript']);
const DIGEST_BYTES = 12;

export const withoutTokens = (url: string): string => url.replace(TOKEN, '');

async function digestOf(text: string): Promise<string> {
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return btoa(String.fromCharCode(...new Uint8Array(hash, 0, DIGEST_BYTES)));
}

function isLogout(element: PageElement): boolean {
  const { name, attribs } = element;
  if (name === 'form') return LOGOUT_IN_URL.test(attribs.action ?? '');
  if (name !== 'a' && name !== 'button') return false;
  const label = attribs['aria-label'] ?? (normalizeSpaces(textOf(element)) || attribs.title);
  return LOGOUT_LABEL.test(label ?? '') || LOGOUT_IN_URL.test(attribs.href ?? '');
}

export async function factsOf(snapshot: Snapshot): Promise<PageFacts> {
  let text = '';
  let addresses = '';
  let passwordFields = 0;
  const logouts: PageElement[] = [];
  findDeep(snapshot.root, (element) => {
    if (UNSHOWN.has(element.name)) return;
    for (const child of element.children) if (isText(child)) text += child.data;
    addresses += element.name === 'a' ? (element.attribs.href ?? '') : (element.attribs.src ?? '');
    if (isPassword(element)) passwordFields++;
    if (isLogout(element)) logouts.push(element);
  });
  return {
    title: titleOf(snapshot),
    digest: text.trim() ? await digestOf(text + withoutTokens(addresses)) : undefined,
    offersLogout: logouts.length > 0,
    logoutLinks: logouts.flatMap((element) => hrefOf(element) ?? []).map(detached),
    asksForLogin: passwordFields === 1,
  };
}
