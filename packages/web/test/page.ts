import { DEFAULT_LIMITS } from '@lp/base/limits';
import { applyStyles } from '../src/css/apply.js';
import { parseHtml } from '../src/html/parse.js';
import { findDeep, queryFirst } from '../src/read/index.js';

export const PAGE_URL = 'http://shop.test/a/page';
export const VIEWPORT = { width: 1280, height: 720 };

/** A styled view of some HTML, with its `srcdoc` frames filled in. `sheets` are stylesheets by path. */
export async function load(html: string, { sheets = {}, url = PAGE_URL, doctype = '<!doctype html>' } = {}) {
  const root = parseHtml(doctype + html, url, DEFAULT_LIMITS);
  findDeep(root, (element) => {
    const { srcdoc } = element.attribs;
    if (srcdoc)
      element.frame = Object.assign(parseHtml(`<!doctype html>${srcdoc}`, 'about:srcdoc', DEFAULT_LIMITS), {
        host: element,
      });
  });
  const ids = new Map();
  const idOf = (node) => ids.get(node) ?? ids.set(node, ids.size + 1).size;
  const nodeOf = (id) => [...ids.keys()][id - 1];
  const snapshot = { url, root, styled: false, handleOf: idOf, nodeOf };
  const restyle = () => applyStyles(snapshot, async (sheet) => sheets[new URL(sheet).pathname], VIEWPORT);
  await restyle();
  return { snapshot, root, idOf, nodeOf, restyle, $: (selector: string) => queryFirst(root, selector) };
}

export const shadow = (html: string) => `<template shadowrootmode=open>${html}</template>`;
