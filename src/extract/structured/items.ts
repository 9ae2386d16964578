// Microdata and RDFa Lite mark up the same trees under different attributes. Both are read into the shape of JSON-LD.
import { childElements, type Document, type Element, findElements, textOf } from '../dom.ts';
import type { JsonObject } from '../values/json.ts';
import { DEEPEST_ITEM } from './json-ld.ts';

export interface Syntax {
  scope: string;
  type: string;
  id: string;
  property: string;
}

export const MICRODATA: Syntax = { scope: 'itemscope', type: 'itemtype', id: 'itemid', property: 'itemprop' };
export const RDFA: Syntax = { scope: 'typeof', type: 'typeof', id: 'resource', property: 'property' };

/** `itemref` and nested properties let a small page describe an enormous tree. These count elements visited and characters read. */
const MOST_STEPS = 200_000;
const MOST_CHARACTERS = 5_000_000;
const URL_ATTRIBUTES = new Map([
  ...['a', 'area', 'link'].map((name) => [name, 'href'] as const),
  ...['audio', 'embed', 'iframe', 'img', 'source', 'track', 'video'].map((name) => [name, 'src'] as const),
  ['object', 'data'],
]);
const VALUE_ATTRIBUTES = new Map(Object.entries({ data: 'value', meter: 'value', input: 'value', time: 'datetime' }));

const tokens = (text: string | undefined): string[] => [...new Set(text?.match(/\S+/g))];
const oneOrMany = <Value>(values: Value[]): Value | Value[] => (values.length === 1 ? values[0] : values);

class ItemReader {
  private steps = 0;
  private characters = 0;
  private ids: Map<string, Element> | undefined;
  private readonly open = new Set<Element>();
  readonly visited = new Set<Element>();

  constructor(
    private readonly document: Document,
    private readonly syntax: Syntax,
    private readonly resolve: (link: string) => string,
  ) {}

  item(scope: Element): JsonObject {
    const types = tokens(scope.attribs[this.syntax.type]);
    const id = scope.attribs[this.syntax.id];
    const values = new Map<string, unknown[]>();
    if (types.length > 0) values.set('@type', types);
    if (id) values.set('@id', [this.resolve(id)]);
    this.visited.add(scope);
    this.open.add(scope);
    const properties = this.open.size > DEEPEST_ITEM ? [] : this.properties(scope);
    for (const element of properties) {
      if (this.open.has(element) || this.characters > MOST_CHARACTERS) continue;
      for (const name of tokens(element.attribs[this.syntax.property])) {
        const known = values.get(name) ?? [];
        values.set(name, known);
        known.push(this.value(element));
      }
    }
    this.open.delete(scope);
    if (properties.length === 0 && this.value(scope, true)) values.set('@value', [this.value(scope, true)]);
    return Object.fromEntries([...values].map(([name, found]) => [name, oneOrMany(found)]));
  }

  private properties(scope: Element): Element[] {
    const found = new Set<Element>();
    const visit = (element: Element): void => {
      if (++this.steps > MOST_STEPS) return;
      if (element.attribs[this.syntax.property]) found.add(element);
      if (!(this.syntax.scope in element.attribs)) childElements(element).forEach(visit);
    };
    childElements(scope).forEach(visit);
    for (const id of tokens(scope.attribs.itemref)) {
      const target = this.byId(id);
      if (target) visit(target);
    }
    return [...found];
  }

  private byId(id: string): Element | undefined {
    this.ids ??= new Map(
      findElements(this.document, ({ attribs }) => 'id' in attribs)
        .reverse()
        .map((element) => [element.attribs.id, element]),
    );
    return this.ids.get(id);
  }

  private value(element: Element, asText = false): unknown {
    const { name, attribs } = element;
    if (this.characters > MOST_CHARACTERS) return '';
    if (this.syntax.scope in attribs && !asText) return this.item(element);
    const link = attribs[URL_ATTRIBUTES.get(name) ?? ''];
    const written = attribs.content ?? (link ? this.resolve(link) : attribs[VALUE_ATTRIBUTES.get(name) ?? '']);
    const text = written?.trim() ?? textOf(element);
    this.characters += text.length + 10;
    return text;
  }
}

export function readItems(document: Document, syntax: Syntax, resolve: (link: string) => string): JsonObject[] {
  const reader = new ItemReader(document, syntax, resolve);
  const scopes = findElements(document, ({ attribs }) => syntax.scope in attribs);
  const items = scopes.filter(({ attribs }) => !attribs[syntax.property]).map((scope) => reader.item(scope));
  // An item that claims to be a property of nothing is a common mistake, and still worth having.
  for (const scope of scopes) if (!reader.visited.has(scope)) items.push(reader.item(scope));
  return items;
}
