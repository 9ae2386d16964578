// Microdata and RDFa Lite mark up the same trees under different attributes. Both are read into the shape of JSON-LD.
import { decodeEntities } from '../../scan/entities.ts';
import { type FlatDocument, type Node, perDocument } from '../flat/document.ts';
import { squeeze } from '../flat/head.ts';
import { Flag, tagSet } from '../flat/names.ts';
import type { JsonObject } from '../values/json.ts';
import { flagged } from '../values/nodes.ts';
import { DEEPEST_ITEM } from './json-ld.ts';

export interface Syntax {
  scope: string;
  type: string;
  id: string;
  property: string;
}

export const MICRODATA: Syntax = { scope: 'itemscope', type: 'itemtype', id: 'itemid', property: 'itemprop' };
export const RDFA: Syntax = { scope: 'typeof', type: 'typeof', id: 'resource', property: 'property' };

/** `itemref` and nested properties let a small page describe an enormous tree. These count nodes visited and characters read. */
const MOST_STEPS = 500_000;
const MOST_CHARACTERS = 5_000_000;
const URL_ATTRIBUTES = new Map([
  ...['a', 'area', 'link'].map((name) => [name, 'href'] as const),
  ...['audio', 'embed', 'iframe', 'img', 'source', 'track', 'video'].map((name) => [name, 'src'] as const),
  ['object', 'data'],
]);
const VALUE_ATTRIBUTES = new Map(Object.entries({ data: 'value', meter: 'value', input: 'value', time: 'datetime' }));

/** An attribute's value, with line breaks as a browser reads them. */
export const trimmed = (value: string): string => value.replace(/\r\n?/g, '\n').trim();

const tokens = (text: string | undefined): string[] => [...new Set(text?.match(/\S+/g))];
const oneOrMany = <Value>(values: Value[]): Value | Value[] => (values.length === 1 ? values[0] : values);

/** Their text is no part of what a reader sees, and may still be a property's value. */
const UNSEEN_VALUES = tagSet('title textarea option');

const annotatedOf = perDocument((document) => flagged(document, Flag.annotated));

const elementsById = perDocument((document) => {
  const named = flagged(document, Flag.named).reverse();
  return new Map(named.map((element) => [document.attribute(element, 'id'), element]));
});

class ItemReader {
  private steps = 0;
  private characters = 0;
  private readonly open = new Set<Node>();
  readonly visited = new Set<Node>();

  constructor(
    private readonly document: FlatDocument,
    private readonly syntax: Syntax,
    private readonly scopes: Set<Node>,
    private readonly resolve: (link: string) => string,
  ) {}

  item(scope: Node): JsonObject {
    const { document, syntax } = this;
    const types = tokens(document.attribute(scope, syntax.type));
    const id = document.attribute(scope, syntax.id);
    const values = new Map<string, unknown[]>();
    if (types.length > 0) values.set('@type', types);
    if (id) values.set('@id', [this.resolve(id)]);
    this.visited.add(scope);
    this.open.add(scope);
    const properties = this.open.size > DEEPEST_ITEM ? [] : this.properties(scope);
    for (const [element, names] of properties) {
      if (this.open.has(element) || this.characters > MOST_CHARACTERS) continue;
      for (const name of tokens(names)) {
        const known = values.get(name) ?? [];
        values.set(name, known);
        known.push(this.scopes.has(element) ? this.item(element) : this.text(element));
      }
    }
    this.open.delete(scope);
    const ownText = properties.length === 0 && this.text(scope);
    if (ownText) values.set('@value', [ownText]);
    return Object.fromEntries([...values].map(([name, found]) => [name, oneOrMany(found)]));
  }

  private properties(scope: Node): [element: Node, names: string][] {
    const { document } = this;
    const found = new Map<Node, string>();
    const visit = (first: Node, end: Node): void => {
      for (let node = first; node < end && ++this.steps <= MOST_STEPS; node++) {
        if (!(document.flags[node] & Flag.annotated)) continue;
        const names = document.attribute(node, this.syntax.property);
        if (names) found.set(node, names);
        if (this.scopes.has(node)) node = document.end[node] - 1;
      }
    };
    visit(scope + 1, document.end[scope]);
    for (const id of tokens(document.attribute(scope, 'itemref'))) {
      const target = elementsById(document).get(id);
      if (target !== undefined) visit(target, document.end[target]);
    }
    return [...found];
  }

  private text(element: Node): string {
    if (this.characters > MOST_CHARACTERS) return '';
    const written = this.attributeValue(element);
    const text = written === undefined ? this.content(element) : trimmed(written);
    this.characters += text.length + 10;
    return text;
  }

  private attributeValue(element: Node): string | undefined {
    const { document } = this;
    const content = document.attribute(element, 'content');
    if (content !== undefined) return content;
    const name = document.nameOf(element);
    const [linkAttribute, valueAttribute] = [URL_ATTRIBUTES.get(name), VALUE_ATTRIBUTES.get(name)];
    const link = linkAttribute && document.attribute(element, linkAttribute);
    return link ? this.resolve(link) : valueAttribute && document.attribute(element, valueAttribute);
  }

  private content(element: Node): string {
    const { document } = this;
    return UNSEEN_VALUES[document.tag[element]] ? squeeze(decodeEntities(document.sourceOf(element), 'text')) : document.textOf(element);
  }
}

export function readItems(document: FlatDocument, syntax: Syntax, resolve: (link: string) => string): JsonObject[] {
  const scopes = annotatedOf(document).filter((element) => document.attribute(element, syntax.scope) !== undefined);
  if (scopes.length === 0) return [];
  const reader = new ItemReader(document, syntax, new Set(scopes), resolve);
  const items = scopes.filter((scope) => !document.attribute(scope, syntax.property)).map((scope) => reader.item(scope));
  // An item that claims to be a property of nothing is a common mistake, and still worth having.
  for (const scope of scopes) if (!reader.visited.has(scope)) items.push(reader.item(scope));
  return items;
}
