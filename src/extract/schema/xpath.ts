// XPath over domhandler's nodes, which lack the few DOM properties that fontoxpath reads.

import { requireLazily } from '../../base/built.ts';
import { messageOf } from '../../base/errors.ts';
import { type AnyNode, isComment, isTag, isText, type ParentNode, parseHtml, textNode } from '../dom.ts';

interface FunctionName {
  namespaceURI: string;
  localName: string;
}

/** What is used of fontoxpath. Its own types would bring the browser's globals into the whole program. */
interface Engine {
  evaluateXPath: { (...args: [string, View, object, null, number, object]): unknown[]; ALL_RESULTS_TYPE: number };
  registerCustomXPathFunction(
    name: FunctionName,
    takes: string[],
    returns: string,
    run: (context: unknown, ...args: string[][]) => unknown,
  ): void;
}

interface View {
  nodeType: number;
  nodeName: string;
  localName: string;
  namespaceURI: null;
  prefix: null;
  node: AnyNode;
  /** For an attribute, its name and value; `node` is then its element. */
  name?: string;
  value?: string;
}

const ATTRIBUTE = 2;
const OURS = 'urn:dragline';
const views = new WeakMap<AnyNode, View>();
const attributeViews = new WeakMap<AnyNode, View[]>();

function viewOf(node: AnyNode): View {
  const name = isTag(node) ? node.name : '';
  const view = views.get(node) ?? { nodeType: node.nodeType, nodeName: name, localName: name, namespaceURI: null, prefix: null, node };
  views.set(node, view);
  return view;
}

function attributesOf({ node }: View): View[] {
  const entries = isTag(node) ? Object.entries(node.attribs) : [];
  const found =
    attributeViews.get(node) ??
    entries.map(([name, value]) => ({ ...viewOf(node), nodeType: ATTRIBUTE, nodeName: name, localName: name, name, value }));
  attributeViews.set(node, found);
  return found;
}

const isVisible = (node: AnyNode): boolean => isTag(node) || isText(node) || isComment(node);
const childrenOf = ({ node, nodeType }: View): AnyNode[] => ('children' in node && nodeType !== ATTRIBUTE ? node.children : []);

function nearest(start: AnyNode | null | undefined, direction: 'next' | 'prev'): View | null {
  let node = start;
  while (node && !isVisible(node)) node = node[direction];
  return node ? viewOf(node) : null;
}

const FACADE = {
  getAllAttributes: attributesOf,
  getAttribute: ({ node }: View, name: string) => (isTag(node) && Object.hasOwn(node.attribs, name) ? node.attribs[name] : null),
  getChildNodes: (view: View) => childrenOf(view).filter(isVisible).map(viewOf),
  getData: ({ node, value }: View) => value ?? ('data' in node ? node.data : ''),
  getFirstChild: (view: View) => nearest(childrenOf(view)[0], 'next'),
  getLastChild: (view: View) => nearest(childrenOf(view).at(-1), 'prev'),
  getNextSibling: ({ node }: View) => nearest(node.next, 'next'),
  getPreviousSibling: ({ node }: View) => nearest(node.prev, 'prev'),
  getParentNode: ({ node, nodeType }: View) => (nodeType === ATTRIBUTE ? viewOf(node) : node.parent && viewOf(node.parent)),
};

/** Browsers speak XPath 1.0, where `contains(text(), "x")` reads the first of several nodes. XPath 3.1 would call it an error. */
const FIRST_NODE_FUNCTIONS: Record<string, [arity: number, returns: string, (text: string, other: string) => unknown]> = {
  contains: [2, 'xs:boolean', (text, part) => text.includes(part)],
  'starts-with': [2, 'xs:boolean', (text, part) => text.startsWith(part)],
  'substring-before': [2, 'xs:string', (text, part) => text.slice(0, Math.max(0, text.indexOf(part)))],
  'substring-after': [2, 'xs:string', (text, part) => (text.includes(part) ? text.slice(text.indexOf(part) + part.length) : '')],
  'normalize-space': [1, 'xs:string', (text) => text.replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, '')],
};

const OPTIONS = {
  namespaceResolver: () => null,
  functionNameResolver: ({ prefix, localName }: { prefix: string; localName: string }, arity: number): FunctionName | null => {
    const isOurs = !prefix && FIRST_NODE_FUNCTIONS[localName]?.[0] === arity;
    if (prefix && prefix !== 'fn') return null;
    return { namespaceURI: isOurs ? OURS : 'http://www.w3.org/2005/xpath-functions', localName };
  },
};

let engine: Engine | undefined;

function loadEngine(): Engine {
  const loaded = requireLazily('fontoxpath') as Engine;
  for (const [localName, [arity, returns, compute]] of Object.entries(FIRST_NODE_FUNCTIONS)) {
    const run = (_: unknown, texts: string[], others: string[] = []): unknown => compute(texts[0] ?? '', others[0] ?? '');
    loaded.registerCustomXPathFunction({ namespaceURI: OURS, localName }, Array(arity).fill('xs:string*'), returns, run);
  }
  return loaded;
}

function evaluate(expression: string, scope: ParentNode): AnyNode[] {
  engine ??= loadEngine();
  const results = engine.evaluateXPath(expression, viewOf(scope), FACADE, null, engine.evaluateXPath.ALL_RESULTS_TYPE, OPTIONS);
  return results.map((result) => {
    const { node, value } = result as Partial<View>;
    return node && value === undefined ? node : textNode(value ?? String(result));
  });
}

/** Attributes, strings and numbers come back as text nodes. Throws the engine's reason if the expression is wrong. */
export function compileXPath(expression: string): (scope: ParentNode) => AnyNode[] {
  try {
    evaluate(expression, parseHtml(''));
  } catch (error) {
    const reason = /\bX[PQ]ST\d+: (.*)/.exec(messageOf(error));
    if (reason) throw new Error(reason[0].includes('XPST0003') ? 'check its brackets and quotes' : reason[1].replace(/Q\{.*?\}/g, ''));
  }
  return (scope) => {
    try {
      return evaluate(expression, scope);
    } catch {
      // A failure that depends on the page, such as a word where a number is compared, leaves the field empty on that page.
      return [];
    }
  };
}
