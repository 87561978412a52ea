// Parsing that runs no script: fragments and whole documents that a script asks for.
import { createDocument, type Document } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { createFragment, type DocumentFragment } from '../dom/nodes/fragment.js';
import { numberOf } from '../dom/nodes/wrappers.js';
import { CONTENT, OWNER, STATE } from '../dom/slots.js';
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
  const scripting = settings.scripting && owner[STATE].view !== null;
  const { allowsShadowRoots, runsScripts } = options;
  const parser = { context: numberOf(element), scripting, allowsShadowRoots };
  new TreeBuilder(fragment, parser, runsScripts ? undefined : neverRun).feed(html, true);
  return fragment;
}

export function parseDocument(html: string, allowsShadowRoots = false): Document {
  const document = createDocument();
  new TreeBuilder(document, { scripting: false, allowsShadowRoots }, neverRun).feed(html, true);
  return document;
}
