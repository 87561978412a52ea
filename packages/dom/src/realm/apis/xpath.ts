// XPath 1.0, from the `xpath` package.
import xpath from 'xpath';
import { constants, domError, interfaces } from '../dom/idl.js';
import type { Node } from '../dom/nodes/node.js';
import { OWNER, STATE } from '../dom/slots.js';

type Resolver = ((prefix: string) => string | null) | { lookupNamespaceURI(prefix: string): string | null } | null;

interface Value {
  numberValue(): number;
  stringValue(): string;
  booleanValue(): boolean;
  toArray?(): Node[];
}

/** The package's `parse` has no published types. */
const { parse, XNumber, XString } = xpath as unknown as {
  parse(expression: string): { evaluate(options: object): Value };
  XNumber: new () => Value;
  XString: new () => Value;
};

const TYPES = {
  ANY_TYPE: 0,
  NUMBER_TYPE: 1,
  STRING_TYPE: 2,
  BOOLEAN_TYPE: 3,
  UNORDERED_NODE_ITERATOR_TYPE: 4,
  ORDERED_NODE_ITERATOR_TYPE: 5,
  UNORDERED_NODE_SNAPSHOT_TYPE: 6,
  ORDERED_NODE_SNAPSHOT_TYPE: 7,
  ANY_UNORDERED_NODE_TYPE: 8,
  FIRST_ORDERED_NODE_TYPE: 9,
};

export class XPathResult {
  readonly resultType: number;
  readonly #value: Value;
  readonly #nodes: Node[];
  #next = 0;

  constructor(value: Value, type: number) {
    const natural = value.toArray ? 4 : value instanceof XNumber ? 1 : (value as Value) instanceof XString ? 2 : 3;
    if (type > 3 && natural < 4)
      throw new TypeError('The result is not a node set, and therefore cannot be converted to the desired type.');
    this.resultType = type || natural;
    this.#value = value;
    this.#nodes = this.resultType > 3 ? (value.toArray?.() ?? []) : [];
  }

  get numberValue() {
    return this.#value.numberValue();
  }
  get stringValue() {
    return this.#value.stringValue();
  }
  get booleanValue() {
    return this.#value.booleanValue();
  }
  get singleNodeValue() {
    return this.#nodes[0] ?? null;
  }
  get snapshotLength() {
    return this.#nodes.length;
  }
  get invalidIteratorState() {
    return false;
  }
  snapshotItem(index: number) {
    return this.#nodes[index] ?? null;
  }
  iterateNext() {
    return this.#nodes[this.#next++] ?? null;
  }
}

export class XPathExpression {
  readonly #parsed: ReturnType<typeof parse>;
  readonly #resolver: Resolver;

  constructor(expression: string, resolver: Resolver = null) {
    this.#resolver = resolver;
    try {
      this.#parsed = parse(`${expression}`);
    } catch {
      throw domError('SyntaxError', `The string '${expression}' is not a valid XPath expression.`);
    }
  }

  evaluate(node: Node, type = 0) {
    const resolver = this.#resolver;
    const namespaces = (prefix: string) =>
      typeof resolver === 'function' ? resolver(prefix) : resolver?.lookupNamespaceURI(prefix);
    return new XPathResult(this.#parsed.evaluate({ node, namespaces, isHtml: node[OWNER][STATE].isHtml }), type ?? 0);
  }
}

export class XPathEvaluator {
  createExpression(expression: string, resolver?: Resolver) {
    return new XPathExpression(expression, resolver);
  }
  createNSResolver(node: Node) {
    return node;
  }
  evaluate(expression: string, node: Node, resolver?: Resolver, type?: number) {
    return new XPathExpression(expression, resolver).evaluate(node, type);
  }
}
interfaces({ XPathResult, XPathExpression, XPathEvaluator });
constants(XPathResult, TYPES);
