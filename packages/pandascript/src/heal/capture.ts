// Takes the fingerprints of a step from the live page.
import type { CallOptions, Page } from '@lp/core';
import type { Secrets } from '@lp/core/base';
import { viewOf } from '@lp/core/internal';
import { isElement, type PageElement, type View } from '@lp/core/readers';
import { hasPlaceholder } from '../run/check.js';
import { dataFingerprintOf, matchesOf, type Scope } from './data.js';
import { fingerprintOf } from './fingerprint.js';
import type { Field } from './schema.js';
import { fieldKey, type Print, pageKeyOf } from './store.js';
import { Survey } from './survey.js';

export async function surveyOf(page: Page, secrets: Secrets, options?: CallOptions): Promise<Survey> {
  return new Survey((await viewOf(page, options)).snapshot.root, secrets);
}

/** Undefined for an element that has left the page, which is the action's to report. */
export function elementIn(view: View, nodeId: number): PageElement | undefined {
  try {
    const node = view.nodeOf(nodeId);
    return isElement(node) ? node : undefined;
  } catch {
    return undefined;
  }
}

export async function captureElement(page: Page, nodeId: number, secrets: Secrets): Promise<Print | undefined> {
  const view = await viewOf(page);
  const node = elementIn(view, nodeId);
  if (!node) return undefined;
  return { page: pageKeyOf(page.url, secrets), element: fingerprintOf(node, new Survey(view.snapshot.root, secrets)) };
}

/** Visits each field that has a selector of its own, outermost first. `visit` may give it another selector. */
export function walkFields(fields: Field[], scopes: Scope[], visit: (field: Field, scopes: Scope[]) => void): void {
  for (const field of scopes.length > 0 ? fields : []) {
    if (hasPlaceholder(field.selector)) continue;
    if (field.selector) visit(field, scopes);
    walkFields(field.fields, field.selector ? matchesOf(field, scopes) : scopes, visit);
  }
}

export function captureData(fields: Field[], url: string, survey: Survey, secrets: Secrets): Map<string, Print> {
  const prints = new Map<string, Print>();
  walkFields(fields, [survey.root], (field, scopes) => {
    const data = dataFingerprintOf(field, scopes, survey);
    if (data) prints.set(fieldKey(field), { page: pageKeyOf(url, secrets), data });
  });
  return prints;
}
