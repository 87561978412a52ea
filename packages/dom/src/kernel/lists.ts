// Queries, and the lists behind live collections. A list is worked out again only after a change that can alter it.
import { controlsOf, inputType, isListed, labelsOf, optionElementsOf, selectedOptionsOf } from '@lp/web/read/controls';
import { matcherOf } from '@lp/web/read/query';
import { MatchContext, type Matcher } from '@lp/web/read/selectors/context';
import { hasToken } from '@lp/web/read/selectors/names';
import { linkTarget } from '@lp/web/read/urls';
import {
  assignedNodes,
  childElements,
  closest,
  documentOf,
  filterElements,
  findElement,
  hasChildren,
  isElement,
  isHtml,
  isRoot,
  rootOf,
  tokensOf,
} from '@lp/web/read/walk';
import { elementById } from '@lp/web/tree/ids';
import { memoize, remembered } from '@lp/web/tree/memos';
import { type AnyNode, type PageElement, type ParentNode, qualifiedNameOf } from '@lp/web/tree/nodes';
import { BAD_SELECTOR } from './contract.js';
import type { World } from './world.js';

type Test = (element: PageElement) => unknown;

/** The elements whose `name` is a property of the window and of the document. */
const NAMED = new Set(['form', 'img', 'embed', 'object', 'iframe', 'frame']);
const ID_SELECTOR = /^#[a-z_][\w-]*$/i;

/** The descendants that pass a test, which depends on `argument` and on no attributes but `causes`. */
const search =
  (key: string, causes: string[], testFor: (argument: string, root: ParentNode) => Test) =>
  (root: ParentNode, argument: string) =>
    remembered(root, `${key} ${argument}`, causes, () => filterElements(root, testFor(argument, root)));

const childrenNamed = (parent: ParentNode, ...names: string[]) =>
  childElements(parent).filter((child) => names.includes(child.name) && isHtml(child));

const hasName = (element: PageElement, name: string) => element.attribs.name === name && NAMED.has(element.name);

const tableRows = memoize((table: ParentNode) =>
  [childrenNamed(table, 'thead'), childrenNamed(table, 'tbody', 'tr'), childrenNamed(table, 'tfoot')]
    .flat()
    .flatMap((part) => (part.name === 'tr' ? part : childrenNamed(part, 'tr'))),
);

const formElements = (form: PageElement) =>
  remembered(rootOf(form), form, ['form', 'id', 'type'], () =>
    controlsOf(form).filter((control) => inputType(control) !== 'image'),
  );

const LISTS = {
  childNodes: (parent: ParentNode) => parent.children,
  children: childElements,
  /** Names are divided by spaces. */
  childrenNamed: (parent: ParentNode, names: string) =>
    remembered(parent, `> ${names}`, [], () => childrenNamed(parent, ...names.split(' '))),
  tag: search('tag', [], (name, root) => {
    const lower = documentOf(root).contentType === 'text/html' ? name.toLowerCase() : name;
    return (element) => name === '*' || qualifiedNameOf(element) === (isHtml(element) ? lower : name);
  }),
  /** The local name, a space and the namespace. */
  tagNS: search('tagNS', [], (argument) => {
    const [name, namespace] = argument.split(' ');
    return (element) =>
      (name === '*' || element.name === name) && (namespace === '*' || element.namespace === namespace);
  }),
  class: search('class', ['class'], (names) => {
    const wanted = tokensOf(names);
    return ({ attribs }) =>
      wanted.length > 0 && attribs.class && wanted.every((name) => hasToken(attribs.class as string, name));
  }),
  name: search('name', ['name'], (name) => (element) => element.attribs.name === name),
  namedOnDocument: search('document', ['name'], (name) => (element) => hasName(element, name)),
  namedOnWindow: search(
    'window',
    ['name', 'id'],
    (name) => (element) => element.attribs.id === name || hasName(element, name),
  ),
  links: search('links', ['href'], () => (element) => isHtml(element) && linkTarget(element) !== undefined),
  anchors: search('anchors', ['name'], () => (element) => element.name === 'a' && 'name' in element.attribs),
  listed: search('listed', [], () => isListed),
  tableRows,
  options: (select: ParentNode) => optionElementsOf(select as PageElement),
  selectedOptions: (select: ParentNode) => selectedOptionsOf(select as PageElement),
  formElements: (form: ParentNode) => formElements(form as PageElement),
  namedControls: (form: ParentNode, name: string) =>
    formElements(form as PageElement).filter(
      ({ attribs }) => name !== '' && (attribs.id === name || attribs.name === name),
    ),
  labels: (control: ParentNode) => labelsOf(control as PageElement),
  assignedNodes: (slot: ParentNode) => assignedNodes(slot as PageElement) ?? [],
} satisfies Record<string, (root: ParentNode, argument: string) => readonly AnyNode[]>;

export type ListName = keyof typeof LISTS;

function listOf(world: World, root: number, name: ListName, argument = ''): readonly AnyNode[] {
  const node = world.node(root);
  return hasChildren(node) && Object.hasOwn(LISTS, name) ? LISTS[name](node, argument) : [];
}

/** A page's own selectors never reach into shadow roots or frames. Undefined for one that is not valid. */
function testFor(scope: AnyNode, selector: string): Test | undefined {
  let matcher: Matcher;
  try {
    matcher = matcherOf(selector);
  } catch {
    return undefined;
  }
  const context = new MatchContext(false);
  context.enter(rootOf(scope));
  if (isElement(scope)) context.scope = scope;
  return (element) => matcher(element, context);
}

export const lists = {
  list: (world: World, root: number, name: ListName, argument?: string) =>
    world.list(listOf(world, root, name, argument)),
  listLength: (world: World, root: number, name: ListName, argument?: string) =>
    listOf(world, root, name, argument).length,
  listItem: (world: World, root: number, name: ListName, argument: string, index: number) =>
    world.numberOf(listOf(world, root, name, argument)[index >>> 0]),
  listIndex: (world: World, root: number, name: ListName, argument: string, node: number) =>
    listOf(world, root, name, argument).indexOf(world.node(node)),

  query(world: World, number: number, selector: string): number {
    const scope = world.parent(number);
    if (isRoot(scope) && ID_SELECTOR.test(selector) && documentOf(scope).mode !== 'quirks')
      return world.numberOf(elementById(scope, selector.slice(1)));
    const test = testFor(scope, selector);
    return test ? world.numberOf(findElement(scope, test)) : BAD_SELECTOR;
  },
  queryAll(world: World, number: number, selector: string): string | typeof BAD_SELECTOR {
    const scope = world.parent(number);
    const test = testFor(scope, selector);
    return test ? world.list(filterElements(scope, test)) : BAD_SELECTOR;
  },
  /** The element itself if it matches, or with `goesUp` its nearest ancestor that does. */
  match(world: World, number: number, selector: string, goesUp: boolean): number {
    const element = world.element(number);
    const test = testFor(element, selector);
    if (!test) return BAD_SELECTOR;
    return goesUp ? world.numberOf(closest(element, (at) => Boolean(test(at)))) : test(element) ? number : 0;
  },
};
