// Makes elements, and on first use their classes.
import { ask } from '../../bridge.js';
import { extend, lazyGlobal, loosen } from '../../globals.js';
import { settings } from '../../settings.js';
import { domError, lazy, memo, named } from '../idl.js';
import type { Document } from '../nodes/document.js';
import { Element } from '../nodes/element.js';
import { bind, nodeAt, sweepIfDue } from '../nodes/wrappers.js';
import { HTML, LOCAL_NAME, MATHML, NAMESPACE, NUMBER, PREFIX, STATE, SVG } from '../slots.js';
import { reflect } from './reflect.js';
import { INTERFACES, PLAIN_TAGS } from './table.js';

type ElementClass = new () => Element;
interface Kind {
  Class: ElementClass;
  access?: ProxyHandler<never>;
}

/** The elements whose custom constructors are running, innermost last. */
export const construction = { upgrading: [] as { element?: Element; Class: ElementClass }[] };

/** Only a custom element's constructor gets here: `createElement` builds the others without it. */
export class HTMLElement extends Element {
  constructor() {
    super();
    const document = nodeAt(settings.document) as Document;
    const definition = document[STATE].registry?.byClass.get(new.target);
    if (!definition) throw new TypeError('Illegal constructor');
    const upgrade = construction.upgrading.at(-1);
    let element = upgrade?.Class === (new.target as ElementClass) ? upgrade.element : undefined;
    if (upgrade && element) upgrade.element = undefined;
    else {
      element = createElement(document, HTML, definition.localName);
      definition.applyTo(element);
    }
    // biome-ignore lint/correctness/noConstructorReturn: an upgrade gives the constructor the element that exists
    return Object.setPrototypeOf(element, new.target.prototype);
  }
}

const foreign = lazy(() => require('./foreign.js') as typeof import('./foreign.js'));
const byName = new Map<string, Kind>([['', { Class: HTMLElement }]]);
const byTag = new Map<string, Kind>();
const namesByTag = new Map<string, string>();

function kindNamed(name: string): Kind {
  const known = byName.get(name);
  if (known) return known;
  const { parent = '', behaviour, ...reflections } = INTERFACES[name]?.[1]?.() ?? {};
  const Class = class extends kindNamed(parent).Class {};
  loosen(Class.prototype);
  reflect(Class.prototype, reflections);
  if (behaviour) extend(Class.prototype, behaviour.members);
  for (const holder of [Class, Class.prototype]) Object.assign(holder, behaviour?.statics);
  const kind = { Class, access: behaviour?.access };
  byName.set(name, kind);
  named(`HTML${name}Element`, Class);
  return kind;
}

function kindOf(namespace: string | null, localName: string): Kind {
  if (namespace === SVG) return { Class: foreign().svgClassOf(localName) };
  if (namespace !== HTML) return { Class: namespace === MATHML ? foreign().MathMLElement : Element };
  let kind = byTag.get(localName);
  if (!kind) {
    kind = kindNamed(namesByTag.get(localName) ?? (PLAIN_TAGS.test(localName) ? '' : 'Unknown'));
    byTag.set(localName, kind);
  }
  return kind;
}

export const classOfTag = (tag: string): ElementClass => kindOf(HTML, tag).Class;

export function wrapElement(number: number, namespace: string | null, localName: string, prefix?: string): Element {
  const { Class, access } = kindOf(namespace, localName);
  const element: Element = Object.create(Class.prototype);
  element[LOCAL_NAME] = localName;
  element[NAMESPACE] = namespace;
  if (prefix) element[PREFIX] = prefix;
  return bind(access ? new Proxy(element, access as ProxyHandler<Element>) : element, number);
}

export function createElement(owner: Document, namespace: string | null, localName: string, prefix?: string): Element {
  sweepIfDue();
  const number = ask('createElement', owner[NUMBER], localName, namespace ?? '', prefix);
  return wrapElement(number, namespace, localName, prefix);
}

/** As `document.createElement` does: it checks the name, and runs a custom element's constructor at once. */
export function createElementByScript(
  owner: Document,
  namespace: string | null,
  localName: string,
  prefix?: string,
  is?: string,
): Element {
  if (!/^[a-z_:\u0080-\uffff][^\t\n\f\r />\0]*$/i.test(localName))
    throw domError('InvalidCharacterError', `The tag name provided ('${localName}') is not a valid name.`);
  const element = createElement(owner, namespace, localName, prefix);
  if (is)
    ask(
      'setIs',
      element[NUMBER],
      memo(element, 'is', () => `${is}`),
    );
  owner[STATE].registry?.upgrade(element);
  return element;
}

const classNamed = (name: string) => kindNamed(name.slice('HTML'.length, -'Element'.length)).Class;
for (const name in INTERFACES) {
  lazyGlobal(`HTML${name}Element`, classNamed);
  for (const tag of INTERFACES[name]?.[0].split(' ') ?? []) namesByTag.set(tag, name);
}
