import type { ChildNode, PageElement, PageRoot, Snapshot, Style } from '../snapshot.js';
import { assignedNodes, findElement, isElement, isShadowRoot, rootOf } from '../walk.js';
import { Cascade, type Winners } from './cascade.js';
import { computeStyle, INITIAL, type Inherited } from './computed.js';
import type { Viewport } from './conditions.js';
import { readValue, usesVariables } from './declarations.js';
import { type Counter, RuleSet } from './rule-set.js';
import type { Sheet } from './sheet.js';
import { type LoadSheet, loadSources, type Source } from './sources.js';
import { defaultsOf, type Values } from './user-agent.js';

/** A frame's size needs layout, so only its attributes are heeded. */
function viewportIn({ attribs }: PageElement, outer: Viewport): Viewport {
  return { width: Number(attribs.width) || outer.width, height: Number(attribs.height) || outer.height };
}

async function loadCascade(top: PageRoot, load: LoadSheet, viewport: Viewport): Promise<Cascade> {
  const requests = new Map<string, Promise<string | undefined>>();
  const loadOnce: LoadSheet = (url, documentUrl) => {
    const request = requests.get(url) ?? load(url, documentUrl);
    requests.set(url, request);
    return request;
  };
  // Every instance of a component has the same sheets.
  const shared = new Map<string, RuleSet>();
  const numbers = new Map<Sheet, number>();
  const nameOf = (source: Source | undefined): string => {
    if (!source) return '';
    if (!numbers.has(source.sheet)) numbers.set(source.sheet, numbers.size);
    return `${numbers.get(source.sheet)}(${source.imported.map(nameOf)})`;
  };

  const counters = new Map<string, Counter>();
  const trees = [{ root: top, viewport }];
  const loading: Promise<[PageRoot, RuleSet]>[] = [];
  for (const { root, viewport } of trees) {
    const owners: PageElement[] = [];
    findElement(root, (element) => {
      if (element.name === 'style' || element.name === 'link') owners.push(element);
      if (element.shadow) trees.push({ root: element.shadow, viewport });
      if (element.frame) trees.push({ root: element.frame, viewport: viewportIn(element, viewport) });
    });
    loading.push(
      loadSources(root, owners, loadOnce, viewport).then((sources) => {
        const name = `${viewport.width}x${viewport.height} ${sources.map(nameOf)}`;
        const rules = shared.get(name) ?? new RuleSet(sources, viewport, counters);
        shared.set(name, rules);
        return [root, rules];
      }),
    );
  }
  return new Cascade(new Map(await Promise.all(loading)), counters);
}

/** A style, what it passes on, and the styles of the children that no rule has touched. */
interface Computed {
  style: Style;
  inherited: Inherited;
  plainChildren: Map<Values, Computed>;
}

const computed = (style: Style, inherited: Inherited): Computed => ({ style, inherited, plainChildren: new Map() });

class Styler {
  private readonly cascade: Cascade;

  constructor(cascade: Cascade) {
    this.cascade = cascade;
  }

  private resolve(element: PageElement, winners: Winners, defaults: Values): Values {
    const values = { ...defaults };
    for (const [name, { value }] of winners) {
      if (name.includes('--')) continue;
      const prefix = name.slice(0, name.indexOf(' ') + 1);
      const plain = usesVariables(value)
        ? (readValue(name.slice(prefix.length), this.cascade.substitute(value, element, prefix) ?? 'unset') ?? 'unset')
        : value;
      if (!plain.startsWith('revert')) values[name] = plain;
    }
    return values;
  }

  private compute(element: PageElement, winners: Winners | undefined, parent: Computed): Computed {
    const defaults = defaultsOf(element);
    if (winners || element.name === 'input' || element.name === 'audio')
      return computed(
        ...computeStyle(element, winners ? this.resolve(element, winners, defaults) : defaults, parent.inherited),
      );
    let result = parent.plainChildren.get(defaults);
    if (!result) {
      result = computed(...computeStyle(element, defaults, parent.inherited));
      parent.plainChildren.set(defaults, result);
    }
    return result;
  }

  /** What lies inside `display: none` is left as it was, since no reader looks at its style. */
  styleAll(nodes: readonly ChildNode[], tree: PageRoot, parent: Computed): void {
    const { cascade } = this;
    for (const element of nodes) {
      if (!isElement(element)) continue;
      const words = cascade.wordsOf(element);
      const own = this.compute(element, cascade.winnersOf(element, tree, words), parent);
      if (element.live) element.live.style = own.style;
      else element.live = { style: own.style };
      const { shadow, frame, children } = element;
      if (own.style.display === 'none' || (!shadow && !frame && element.name !== 'slot' && !children.some(isElement)))
        continue;

      cascade.countAncestor(words, 1);
      const slotted = element.name === 'slot' && isShadowRoot(tree) && assignedNodes(element);
      if (shadow) this.styleAll(shadow.children, shadow, own);
      else if (frame) this.styleAll(frame.children, frame, computed({}, INITIAL));
      else if (slotted) this.styleAll(slotted, rootOf(tree.host as PageElement), own);
      else this.styleAll(children, tree, own);
      cascade.countAncestor(words, -1);
    }
  }
}

/** Fills in `live.style` from the page's stylesheets, for the engines that compute none. Call it again after a change. */
export async function applyStyles(snapshot: Snapshot, load: LoadSheet, viewport: Viewport): Promise<void> {
  const { root } = snapshot;
  const cascade = await loadCascade(root, load, viewport);
  new Styler(cascade).styleAll(root.children, root, computed({}, INITIAL));
  snapshot.styled = true;
}
