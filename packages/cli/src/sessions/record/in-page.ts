// Code that runs inside Chromium's pages. Each function is sent as source text, so it may use nothing outside itself.

/** An element with all the elements of its document, taken at one moment, from which a unique selector is made. */
export interface Sketch {
  /** The index of the parent, the name, and the attributes as names and values in turn. */
  nodes: [parent: number, name: string, attributes: string[]][];
  target: number;
  isPassword: boolean;
}

/** `enter` says only that the user has come into a frame, and a `drag` counts once a `drop` follows. */
export const OBSERVED_ACTIONS = [
  'enter',
  'click',
  'dblclick',
  'contextmenu',
  'drag',
  'drop',
  'hover',
  'setChecked',
  'fill',
  'selectOption',
  'upload',
  'press',
  'scroll',
] as const;

export interface Observed {
  action: (typeof OBSERVED_ACTIONS)[number];
  /** Absent while typing goes on in the element of the frame's last message, and for `scroll`. */
  sketch?: Sketch;
  value?: string | string[] | boolean | number;
}

export function sketch(element: Element): Sketch {
  const nodes: Sketch['nodes'] = [];
  let target = -1;
  const visit = (node: Document | ShadowRoot | Element, parent: number): void => {
    const index = nodes.length;
    if (node === element) target = index;
    if (node instanceof Element) {
      // A form's fields shadow its properties by name.
      const attributes: NamedNodeMap = Reflect.get(Element.prototype, 'attributes', node);
      const pairs = Array.from(attributes).flatMap(({ name, value }) =>
        value.length > 200 ? [name, ''] : [name, value],
      );
      nodes.push([parent, Reflect.get(Element.prototype, 'localName', node), pairs]);
      if (node.shadowRoot instanceof ShadowRoot) visit(node.shadowRoot, index);
    } else nodes.push([parent, parent < 0 ? '#document' : '#shadow', []]);
    for (let child = node.firstElementChild; child; child = child.nextElementSibling) visit(child, index);
  };
  visit(element.ownerDocument, -1);
  return { nodes, target, isPassword: element.matches('input[type=password i], input[autocomplete*=password i]') };
}

/** The elements, outermost first, that the pointer must be over for a stylesheet to show this one, as in a menu. */
export function hoverOpeners(element: Element): Element[] {
  const openers = new Set<Element>();
  const visit = (rule: CSSRule): void => {
    if (rule instanceof CSSGroupingRule) for (const inner of rule.cssRules) visit(inner);
    if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(':hover')) return;
    if (/^(?:none)?$/.test(rule.style.display) && rule.style.visibility !== 'visible') return;
    for (const selector of rule.selectorText.split(/,(?![^(]*\))/)) {
      const opener = /^(.*:hover)[\s>]/.exec(selector.trim())?.[1];
      if (!opener) continue;
      for (let shown = element.closest(selector); shown; shown = shown.parentElement?.closest(selector) ?? null)
        openers.add(shown.parentElement?.closest(opener) ?? element);
    }
  };
  for (const sheet of document.styleSheets)
    try {
      for (const rule of sheet.cssRules) visit(rule);
    } catch {
      // A sheet from another origin cannot be read.
    }
  openers.delete(element);
  return [...openers].sort((a, b) => (a.contains(b) ? -1 : 1));
}

/** Reports what a person does in this frame through the binding of that name, which it takes from the page. */
export function observe(binding: string, sketchOf: typeof sketch, openersOf: typeof hoverOpeners): void {
  const send: ((message: Observed) => Promise<void>) | undefined = Reflect.get(window, binding);
  if (!send || !Reflect.deleteProperty(window, binding)) return;
  const CLICKABLE = 'a[href], button, input, select, textarea, label, summary, [role=button], [role=link], [onclick]';
  const passwords = new WeakSet<Element>();
  let typingIn: Element | undefined;
  /** The browser follows Enter, and a click on a label, with a click of its own. */
  let echoes = false;
  let told = 0;

  const tell = (action: Observed['action'], element?: Element, value?: Observed['value']) => {
    const goesOn = action === 'fill' && element === typingIn;
    const sketched = element && !goesOn ? sketchOf(element) : undefined;
    if (sketched && element && passwords.has(element)) sketched.isPassword = true;
    if (element) typingIn = action === 'fill' ? element : undefined;
    told++;
    send({ action, sketch: sketched, value }).catch(() => {});
  };
  const on = <Type extends keyof WindowEventMap>(
    type: Type,
    listener: (element: Element, event: WindowEventMap[Type]) => void,
  ) =>
    addEventListener(
      type,
      (event) => {
        const [element] = event.composedPath();
        if (event.isTrusted && element instanceof Element) listener(element, event);
      },
      true,
    );
  const expectEcho = () => {
    echoes = true;
  };
  for (const type of ['pointerdown', 'keydown'] as const)
    on(type, (element) => {
      echoes = false;
      // A "show password" button makes the field plain text, and it stays a password.
      for (const field of (element.getRootNode() as ParentNode).querySelectorAll('[type=password i]'))
        passwords.add(field);
    });
  if (window !== top)
    for (const type of ['pointerover', 'focusin'])
      addEventListener(type, () => tell('enter'), { once: true, capture: true });

  on('click', (hit, event) => {
    if (echoes) return;
    const path = event.composedPath().filter((node) => node instanceof Element);
    const element = path.find((node) => node.matches(CLICKABLE)) ?? hit;
    if (element.matches('html, body, select, input[type=file], input[type=range], input[type=color]')) return;
    for (const opener of openersOf(element)) tell('hover', opener);
    if (element instanceof HTMLLabelElement && element.control) {
      expectEcho();
      if (element.control.matches('[type=file]')) return;
    }
    if (element instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(element.type))
      tell('setChecked', element, element.checked);
    else tell('click', element);
  });
  on(
    'dblclick',
    (element) =>
      element.matches('input, textarea, select, option, html, body') ||
      tell('dblclick', element.closest(CLICKABLE) ?? element),
  );
  on('contextmenu', (element) => tell('contextmenu', element.closest(CLICKABLE) ?? element));
  on('dragstart', (element) => tell('drag', element));
  on('drop', (element) => tell('drop', element));
  on('input', (element) => {
    if (element instanceof HTMLSelectElement)
      tell(
        'selectOption',
        element,
        Array.from(element.selectedOptions, ({ value }) => value),
      );
    else if (element instanceof HTMLInputElement && element.files)
      tell(
        'upload',
        element,
        Array.from(element.files, ({ name }) => name),
      );
    else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      if (!/^(?:checkbox|radio)$/.test(element.type)) tell('fill', element, element.value);
    } else if (element instanceof HTMLElement) {
      // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps the line breaks that were typed
      tell('fill', element, element.innerText);
    }
  });
  on('keydown', (element, { key, isComposing, ctrlKey, metaKey, altKey, shiftKey }) => {
    const picksSuggestion = /^Arrow(?:Up|Down)$/.test(key) && element.matches('[role=combobox], [aria-autocomplete]');
    if (isComposing || !(key === 'Enter' || key === 'Escape' || picksSuggestion)) return;
    const held = [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', shiftKey && 'Shift'].filter(Boolean);
    const press = () => tell('press', element, [...held, key].join('+'));
    if (key !== 'Enter' || element.matches('input:not([type=submit], [type=button], [type=image], [type=reset])')) {
      press();
      expectEcho();
      return;
    }
    // Elsewhere Enter shows as the click or the new line that it causes, unless the page takes the key for itself.
    const before = told;
    setTimeout(() => told === before && element.isConnected && press());
  });

  // Scrolling matters to a replay only where it loads more of the page.
  const LOADS_WITHIN_MS = 700;
  let scrolling = false;
  on('wheel', () => {
    if (scrolling || window !== top) return;
    scrolling = true;
    const height = document.documentElement.scrollHeight;
    setTimeout(() => {
      scrolling = false;
      if (document.documentElement.scrollHeight > height) tell('scroll', undefined, Math.round(scrollY));
    }, LOADS_WITHIN_MS);
  });
}
