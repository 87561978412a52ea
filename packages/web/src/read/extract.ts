import { LpError } from '@lp/base/errors';
import { shownAttribute } from './controls.js';
import { innerHtml } from './html.js';
import { numberIn } from './number.js';
import { queryAll } from './query.js';
import { MatchContext } from './selectors/context.js';
import type { PageElement, PageRoot, Snapshot } from './snapshot.js';
import { detached, textOf, visibleText } from './text.js';
import type { ExtractField, ExtractSchema, ExtractSpec } from './types.js';
import { baseUrlOf, resolveUrl } from './urls.js';
import { isVisible } from './visibility.js';
import { childElements, closest, isElement, isHtml } from './walk.js';

/** Lists within lists multiply, so a small schema can ask for more than any page holds. */
const MOST_VALUES = 2_000_000;

export interface Extraction {
  data: Record<string, unknown>;
  warnings: string[];
}

function attributeValue(element: PageElement, attr: string, raw: boolean | undefined): string | null {
  const name = isHtml(element) ? attr.toLowerCase() : attr;
  const value = Object.hasOwn(element.attribs, name) ? shownAttribute(element, name) : undefined;
  if (value === undefined) return null;
  const isUrl = !raw && (name === 'href' || name === 'src');
  return detached((isUrl ? resolveUrl(value, baseUrlOf(element)) : undefined) ?? value);
}

class Extractor {
  private readonly context = new MatchContext(true);
  private readonly url: string;
  private values = 0;
  /** The names at the top of the schema whose selector matched. */
  readonly matched = new Set<string>();

  constructor(url: string) {
    this.url = url;
  }

  fields(scope: PageRoot | PageElement, schema: ExtractSchema, path: string): Record<string, unknown> {
    return Object.fromEntries(
      Object.entries(schema).map(([name, spec]) => [name, this.spec(scope, spec, path + name)]),
    );
  }

  private spec(scope: PageRoot | PageElement, spec: ExtractSpec, path: string): unknown {
    const isList = Array.isArray(spec);
    const item: string | ExtractField = isList ? spec[0] : spec;
    const field = typeof item === 'string' ? { selector: item } : item;
    const found = this.find(scope, field, isList ? field.limit : 1);
    if (found.length > 0 && !isElement(scope)) this.matched.add(path);
    const values = found.map((element, index) => this.value(element, field, isList ? `${path}[${index}]` : path));
    if (field.required && field.limit !== 0 && (values.length === 0 || values.includes(null))) {
      const cause =
        values.length === 0
          ? `nothing matches ${JSON.stringify(field.selector)}`
          : `the match has no ${field.number ? 'number' : `"${field.attr}" attribute`}`;
      throw new LpError('required_missing', `The required field "${path}" is missing: ${cause}.`, {
        hint: 'Check the selector against the page with tree or html, or wait for the element first.',
        url: this.url,
      });
    }
    return isList ? values : (values[0] ?? null);
  }

  private find(
    scope: PageRoot | PageElement,
    { selector, visible }: ExtractField,
    limit?: number,
  ): readonly PageElement[] {
    const itself = isElement(scope) ? [scope] : childElements(scope);
    const all = selector ? queryAll(scope, selector, visible ? undefined : limit, this.context) : itself;
    return visible ? all.filter(isVisible).slice(0, limit) : all;
  }

  private value(
    element: PageElement,
    { fields, attr, raw, visible, html, number }: ExtractField,
    path: string,
  ): unknown {
    if (++this.values > MOST_VALUES)
      throw new LpError('input_too_large', `The schema gives more than ${MOST_VALUES} values.`, {
        hint: 'Narrow its selectors, or give its lists a "limit".',
        url: this.url,
      });
    if (fields) return this.fields(element, fields, `${path}.`);
    if (html) return innerHtml(element);
    const text = attr ? attributeValue(element, attr, raw) : detached((visible ? visibleText : textOf)(element).trim());
    if (!number || text === null) return text;
    // An attribute is written for programs.
    const language = attr ? undefined : closest(element, ({ attribs }) => attribs.lang !== undefined)?.attribs.lang;
    return numberIn(text, language || 'en');
  }
}

/** Whether a schema asks what is visible, and so needs a styled snapshot. */
export function asksForVisible(schema: ExtractSchema): boolean {
  return Object.values(schema)
    .flat()
    .some(
      (field: string | ExtractField) =>
        typeof field !== 'string' && (field.visible || asksForVisible(field.fields ?? {})),
    );
}

/** Reads a schema that `parseSchema` has checked. Throws `required_missing`. */
export function extract({ root, url }: Snapshot, schema: ExtractSchema): Extraction {
  const extractor = new Extractor(url);
  const data = extractor.fields(root, schema, '');
  return { data, warnings: extractor.matched.size > 0 ? [] : ['No selector of the schema matched any element.'] };
}
