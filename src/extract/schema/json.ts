// The JSON that a rule reads: a response, what a page's scripts hold, or a part of either.
import type { JSONPathEnvironment, JSONValue } from 'json-p3';
import { requireLazily } from '../../base/built.ts';
import { DraglineError } from '../../base/errors.ts';
import { type AnyNode, type Element, findElements, isTag, isText, type ParentNode, parseHtml } from '../dom.ts';
import { flightRows, isFlight } from '../structured/flight.ts';
import { literalsIn } from '../values/script-json.ts';

export class JsonNode {
  private markup: ParentNode | undefined;

  constructor(
    readonly value: unknown,
    /** Where it was found. Null for a response that is JSON. */
    readonly page: ParentNode | null,
  ) {}

  /** What a selector searches from here: the markup that a text holds, or else the page around. */
  get elements(): ParentNode | null {
    if (typeof this.value !== 'string') return this.page;
    this.markup ??= parseHtml(/^\s*<t[rd]\b/i.test(this.value) ? `<table>${this.value}` : this.value);
    return this.markup;
  }

  /** Where a path starts from here. A text may be JSON in its turn. */
  get roots(): unknown[] {
    const inner = typeof this.value === 'string' && /^\s*[{[]/.test(this.value) ? valuesIn(this.value) : [];
    return inner.length > 0 ? inner : [this.value];
  }
}

/** For `..`, and for a value that is given whole. Walking or printing a deeper one could run out of stack. */
const DEEPEST = 256;
let environment: JSONPathEnvironment | undefined;

export const looksLikeJsonPath = (selector: string): boolean => /^\s*\$\s*([.[]|$)/.test(selector);

/** With `spreadsLists`, a path that can name only one value gives the items of a list: `$.tags` means `$.tags[*]`. */
export function compileJsonPath(path: string, spreadsLists = false): (root: unknown) => unknown[] {
  environment ??= new (requireLazily('json-p3') as typeof import('json-p3')).JSONPathEnvironment({ maxRecursionDepth: DEEPEST });
  const query = environment.compile(path.trim());
  const spreads = spreadsLists && query.singularQuery();
  return (root) => {
    const values = Array.from(query.lazyQuery(root as JSONValue), ({ value }): unknown => value);
    return spreads ? values.flat() : values;
  };
}

export function checkDepth(value: unknown, left = DEEPEST): void {
  if (typeof value !== 'object' || value === null) return;
  if (left === 0) throw new DraglineError(`Its JSON is over the limit of ${DEEPEST} levels.`);
  for (const inner of Object.values(value)) checkDepth(inner, left - 1);
}

export const valuesIn = (text: string): unknown[] => literalsIn(text).map(({ value }) => value);

/** As it stands, with its spaces and line breaks. */
export function sourceText(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (isTag(node) && (node.name === 'input' || node.name === 'meta')) return node.attribs.value ?? node.attribs.content ?? '';
  return 'children' in node ? node.children.map(sourceText).join('') : '';
}

const known = new WeakMap<AnyNode, Map<string, unknown[]>>();

/** Each field of a schema asks for the same JSON. `way` tells the readings of one node apart. */
export function remembered(node: AnyNode, way: string, read: () => unknown[]): unknown[] {
  const ways = known.get(node) ?? new Map<string, unknown[]>();
  const values = ways.get(way) ?? read();
  known.set(node, ways.set(way, values));
  return values;
}

export function scriptsIn(scope: ParentNode): Element[] {
  return isTag(scope) && scope.name === 'script' ? [scope] : findElements(scope, ({ name }) => name === 'script');
}

/** The JSON in all the scripts of a page or an element. Without any script, it is that of the element's own text. */
export function inlineJson(scope: ParentNode): unknown[] {
  return remembered(scope, 'inline', () => {
    const texts = scriptsIn(scope).map(sourceText);
    if (texts.length === 0) return isTag(scope) ? valuesIn(sourceText(scope)) : [];
    return [...texts.filter((text) => !isFlight(text)), ...flightRows(texts)].flatMap(valuesIn);
  });
}
