// Code that runs inside Chromium's pages. Each function is sent as source text, so it may use nothing outside itself.

import { READINESS } from '@lp/web/engine/readiness';
import type { WireNode } from '@lp/web/engine/wire';
import type { LiveState, Style } from '@lp/web/read/snapshot';
import { type TimerWork, trackBodies, trackTasks, trackTimers } from './in-page-work.js';

export interface Look {
  work: number;
  hasTimer: boolean;
  /** The URLs of responses whose body the page has asked for. */
  bodiesRead?: string[];
}

export interface PageAgent {
  /** How many timers, frame callbacks and other tasks still hold up readiness. */
  pendingWork(): number;
  /** Resolves when the tasks that are queued now, and those that they queue, have run. */
  nextTasks(): Promise<void>;
  /** The work that is left after the next frame, with which observers and scroll handlers run. */
  look(): Promise<Look>;
  /** Stops the page for good, and wipes what the tab would keep of it. */
  retire(): void;
  /** Whether DOMContentLoaded has fired in this window, whatever `document.open()` has done since. */
  wasParsed(): boolean;
  /** JSON text of this frame's nodes. Handles start at `base`, which is taken only the first time. */
  serialize(base: number, styles: boolean): string;
  handleOf(node: Node): number | undefined;
  nodeOf(handle: number): Node | undefined;
  stringify(value: unknown): string | undefined;
}

/** The types of input event that an element listens for. `attributes` are the names of its own. */
type ListenersOf = (element: Element, attributes: string[]) => string[] | undefined;

function trackListeners(): ListenersOf {
  const types = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'keydown', 'keyup'];
  type Listener = { type: string; callback: unknown; capture: boolean; signal?: AbortSignal };
  const added = new WeakMap<object, Listener[]>();
  const { prototype } = EventTarget;
  for (const name of ['addEventListener', 'removeEventListener'] as const)
    prototype[name] = new Proxy(prototype[name], {
      apply(native, target, args) {
        const [type, callback, options] = args;
        if (target instanceof Element && callback && types.includes(type)) {
          const capture = Boolean(typeof options === 'object' ? options?.capture : options);
          const forget = (): Listener[] => {
            const same = (each: Listener) =>
              each.type === type && each.callback === callback && each.capture === capture;
            const others = (added.get(target) ?? []).filter((each) => !same(each));
            added.set(target, others);
            return others;
          };
          const others = forget();
          if (name === 'addEventListener') {
            others.push({ type, callback, capture, signal: options?.signal });
            if (options?.once) Reflect.apply(native, target, [type, forget, options]);
          }
        }
        return Reflect.apply(native, target, args);
      },
    });
  // Reading each handler of each element would cost more than the rest of a snapshot.
  const handlers = types.map((type) => `on${type}`);
  const assigned = new WeakSet<object>();
  const cameLate = document.readyState !== 'loading';
  for (const { prototype } of [HTMLElement, SVGElement])
    for (const name of handlers) {
      const set = new Proxy(Object.getOwnPropertyDescriptor(prototype, name)?.set as () => void, {
        apply: (native, target, args) => Reflect.apply(native, assigned.add(target) && target, args),
      });
      Object.defineProperty(prototype, name, { set });
    }
  return (element, attributes) => {
    const listeners = added.get(element);
    if (!listeners && !cameLate && !assigned.has(element) && !attributes.some((name) => name.startsWith('on')))
      return undefined;
    const listens = (type: string) => listeners?.some((each) => each.type === type && !each.signal?.aborted);
    return types.filter((type, index) => listens(type) || element[handlers[index] as 'id']);
  };
}

function styleOf(element: Element, parent: CSSStyleDeclaration | undefined): [Style, CSSStyleDeclaration] {
  const computed = getComputedStyle(element);
  const style: Style = {};
  if (computed.display !== 'inline') style.display = computed.display;
  const initial = { visibility: 'visible', whiteSpace: 'normal', textTransform: 'none', cursor: 'auto' };
  for (const name of ['visibility', 'whiteSpace', 'textTransform', 'cursor'] as const)
    if (computed[name] !== (parent ?? initial)[name]) style[name] = computed[name];
  if (computed.contentVisibility === 'hidden') style.contentHidden = true;
  for (const side of ['before', 'after'] as const) {
    const { content, display } = getComputedStyle(element, `::${side}`);
    if (!content.includes('"') || display === 'none') continue;
    const tokens: string[] = content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, '').match(/"(?:[^"\\]|\\.)*"|\//g) ?? [];
    // What follows a slash is the text that stands for the content.
    const parts = tokens.slice(tokens.indexOf('/') + 1).map((token) => token.slice(1, -1));
    const text = parts.join('').replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gi, (_all, hex, char) => {
      return char ?? String.fromCodePoint(Number.parseInt(hex, 16));
    });
    if (text) style[side] = text;
  }
  return [style, computed];
}

function liveStateOf(element: Element, name: string): LiveState {
  const live: LiveState = {};
  if (name === 'input' && element instanceof HTMLInputElement) {
    if (element.type === 'checkbox' || element.type === 'radio') {
      live.checked = element.checked;
      if (element.indeterminate) live.indeterminate = true;
    } else if (element.type === 'file') live.files = [...(element.files ?? [])].map((file) => file.name);
    else if (element.value !== element.defaultValue) live.value = element.value;
  } else if (name === 'textarea' && element instanceof HTMLTextAreaElement) live.value = element.value;
  else if (name === 'option' && element instanceof HTMLOptionElement) live.selected = element.selected;
  else if (name.includes('-') && customElements.get(name)) live.defined = true;
  return live;
}

function createAgent(
  timers: TimerWork,
  countTasks: () => number,
  bodiesRead: () => string[],
  listenersOf: ListenersOf,
  readStyle: typeof styleOf,
  readLive: typeof liveStateOf,
): PageAgent {
  // A form's fields shadow its properties by name, and pages patch prototypes, so the getters are taken now.
  const getter = <T>(prototype: object, name: string): ((node: Node) => T) =>
    Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, name)?.get as () => T);
  const typeOf = getter<number>(Node.prototype, 'nodeType');
  const lastChildOf = getter<Node | null>(Node.prototype, 'lastChild');
  const previousOf = getter<Node | null>(Node.prototype, 'previousSibling');
  const nameOf = getter<string>(Element.prototype, 'localName');
  const namespaceOf = getter<string>(Element.prototype, 'namespaceURI');
  const attributesOf = getter<NamedNodeMap>(Element.prototype, 'attributes');
  const { getAttributeNames, getAttribute } = Element.prototype;
  const prefixes: Record<string, string> = {
    'http://www.w3.org/2000/svg': 'svg ',
    'http://www.w3.org/1998/Math/MathML': 'math ',
  };
  const listed = new Set(['button', 'fieldset', 'input', 'object', 'output', 'select', 'textarea']);
  const shadowOf = getter<ShadowRoot | null>(Element.prototype, 'shadowRoot');
  const focusOf = getter<Element | null>(Document.prototype, 'activeElement');
  const all: (selector: string) => NodeListOf<Element> = document.querySelectorAll.bind(document);
  const { contains } = Node.prototype;
  const toJson = JSON.stringify;
  const handles = new WeakMap<Node, number>();
  let next: number | undefined;
  /** The nodes of the last snapshot, and their handles. Most pages are read once, so `handles` is filled only on need. */
  let last = { nodes: [] as Node[], numbers: [] as number[], isIndexed: true };

  function handleOf(node: Node): number | undefined {
    if (!last.isIndexed) for (const [at, each] of last.nodes.entries()) handles.set(each, last.numbers[at] as number);
    last.isIndexed = true;
    return handles.get(node);
  }

  function stringify(value: unknown): string | undefined {
    // Old libraries give arrays a toJSON that returns text.
    const patched = Object.getOwnPropertyDescriptor(Array.prototype, 'toJSON');
    Reflect.deleteProperty(Array.prototype, 'toJSON');
    try {
      return toJson(value);
    } finally {
      if (patched) Object.defineProperty(Array.prototype, 'toJSON', patched);
    }
  }

  function serialize(base: number, styles: boolean): string {
    const isFirst = next === undefined;
    next ??= base;
    const nodes: Node[] = [];
    const numbers: number[] = [];
    const wire: WireNode[] = [];
    const hovered = [...all(':hover')].pop();
    const topLayer = new Set(all(':modal, :popover-open'));
    let focused = focusOf(document);
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    // This runs cold in each document, where taking tuples apart would double its cost.
    const stack: Node[] = [document];
    const parents = [-1];
    const computed: (CSSStyleDeclaration | undefined)[] = [];
    for (let node = stack.pop(); node; node = stack.pop()) {
      const parent = parents.pop() as number;
      let inherited = styles ? computed[parent] : undefined;
      const handle = (isFirst ? undefined : handleOf(node)) ?? next++;
      const index = wire.length;
      const type = typeOf(node);
      if (type === 3 || type === 4) wire.push([parent, handle, '#text', (node as Text).data]);
      else if (type === 8) wire.push([parent, handle, '#comment', (node as Comment).data]);
      else if (type === 10) wire.push([parent, handle, '#doctype', (node as DocumentType).name]);
      else if (type === 9)
        wire.push([parent, handle, '#document', { url: location.href, quirks: document.compatMode === 'BackCompat' }]);
      else if (type === 11) wire.push([parent, handle, node instanceof ShadowRoot ? '#shadow' : '#content', {}]);
      else if (type !== 1) continue;
      else {
        const element = node as Element;
        const name = nameOf(element);
        const live = readLive(element, name);
        if (element === focused && element !== document.body) live.focused = true;
        if (element === hovered) live.hovered = true;
        if (topLayer.size > 0 && topLayer.has(element)) live.topLayer = true;
        const form = listed.has(name) && (element as HTMLInputElement).form;
        if (form && !contains.call(form, element)) live.form = numbers[nodes.lastIndexOf(form)];
        const names = getAttributeNames.call(element);
        const listeners = listenersOf(element, names);
        if (listeners?.length) live.listeners = listeners;
        if (styles) [live.style, inherited] = readStyle(element, inherited);
        const pairs: string[] = [];
        // `attributes` makes a node of each, but only it finds an HTML element's attribute that has capitals.
        for (let at = 0, key = names[0]; key !== undefined; key = names[++at])
          pairs.push(key, getAttribute.call(element, key) ?? (attributesOf(element)[at] as Attr).value);
        wire.push([parent, handle, (prefixes[namespaceOf(element)] ?? '') + name, pairs, live]);
        const inner =
          name === 'template' && element instanceof HTMLTemplateElement ? element.content : shadowOf(element);
        if (inner) {
          stack.push(inner);
          parents.push(index);
        }
      }
      nodes.push(node);
      numbers.push(handle);
      if (styles) computed.push(inherited);
      for (let child = type === 3 ? null : lastChildOf(node); child; child = previousOf(child)) {
        stack.push(child);
        parents.push(index);
      }
    }
    last = { nodes, numbers, isIndexed: false };
    return stringify(wire) as string;
  }

  const pendingWork = (): number => timers.count() + countTasks();
  let parsed = document.readyState !== 'loading';
  addEventListener(
    'DOMContentLoaded',
    () => {
      parsed = true;
    },
    true,
  );
  const wasParsed = (): boolean => parsed;
  const nextTask = (ms = 0): Promise<void> => new Promise((done) => setTimeout(done, ms));
  const nextTasks = (): Promise<void> => nextTask().then(() => nextTask());
  async function look(): Promise<Look> {
    // A tab in the background may draw no frame.
    await Promise.race([new Promise((done) => requestAnimationFrame(done)), nextTask(100)]);
    await nextTasks();
    return { work: pendingWork(), hasTimer: timers.isAnySet(), bodiesRead: bodiesRead() };
  }
  const { open } = Document.prototype;
  function retire(): void {
    // Opening a document anew stops its loads, and drops its frames and every listener.
    Reflect.apply(open, document, []);
    timers.stopAll();
    window.name = '';
    if (location.protocol.startsWith('http')) sessionStorage.clear();
  }
  return {
    nextTasks,
    look,
    retire,
    wasParsed,
    pendingWork,
    serialize,
    stringify,
    handleOf,
    nodeOf: (handle) => last.nodes[last.numbers.indexOf(handle)],
  };
}

const KEY = "Symbol.for('lp.agent')";

/** An expression for this frame's `PageAgent`. */
export const AGENT = `window[${KEY}]`;

/** Polyfills replace these, so the agent keeps the browser's own. */
const NATIVES = `Element, HTMLInputElement, HTMLOptionElement, HTMLTemplateElement, HTMLTextAreaElement,
  ShadowRoot, Map, Set, WeakMap, Reflect, customElements, getComputedStyle, requestAnimationFrame,
  Promise, setTimeout, clearTimeout`;

/** Runs before a page's own scripts, or later in a tab that was open before lp attached. */
export const INSTALL_AGENT = `${AGENT} || (({ ${NATIVES} }) => void Object.defineProperty(window, ${KEY}, {
  value: (${createAgent})(...[${trackTimers}, ${trackTasks}].map((track) => track(${JSON.stringify(READINESS)})), (${trackBodies})(), (${trackListeners})(), ${styleOf}, ${liveStateOf}),
}))(window)`;
