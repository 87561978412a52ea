// Parsing that runs no script: fragments and whole documents that a script asks for.
import { createDocument, type Document } from '../dom/nodes/document.js';
import { type Element, qualifiedNameOf } from '../dom/nodes/element.js';
import { createFragment, type DocumentFragment } from '../dom/nodes/fragment.js';
import { closestTag, tagOf } from '../dom/nodes/walk.js';
import { CONTENT, HTML, NAMESPACE, OWNER, QUIRKS, STATE } from '../dom/slots.js';
import { neverRun } from '../loading/scripts.js';
import { settings } from '../settings.js';
import { TreeBuilder } from './tree-builder.js';

interface FragmentOptions {
  runsScripts?: boolean;
  allowsShadowRoots?: boolean;
}

/** With no `context`, it is parsed as the content of a body. */
export function parseFragment(
  document: Document,
  element: Element | null,
  html: string,
  options: FragmentOptions = {},
): DocumentFragment {
  const owner = element?.[CONTENT]?.[OWNER] ?? document;
  const fragment = createFragment(owner);
  if (html === '') return fragment;
  const context = {
    name: element ? qualifiedNameOf(element) : 'body',
    namespace: element?.[NAMESPACE] ?? HTML,
    inForm: tagOf(element) === 'form' || closestTag(element, 'form') !== null,
    quirks: document[QUIRKS] === true,
  };
  const scripting = settings.scripting && owner[STATE].view !== null;
  const onScript = options.runsScripts ? undefined : neverRun;
  new TreeBuilder(fragment, owner, { context, scripting, onScript, ...options }).feed(html, true);
  return fragment;
}

export function parseDocument(html: string, allowsShadowRoots = false): Document {
  const document = createDocument();
  new TreeBuilder(document, document, { scripting: false, onScript: neverRun, allowsShadowRoots }).feed(html, true);
  return document;
}
