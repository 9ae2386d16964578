// One way to ask about a page's schema.org data, whichever syntax it came in and however carelessly it was written.
import { decodeEntities } from '../../scan/entities.ts';
import { type FlatDocument, perDocument } from '../flat/document.ts';
import { squeeze } from '../flat/head.ts';
import { isObject, type JsonObject, listOf } from '../values/json.ts';
import { linkResolver } from '../values/page.ts';
import { structuredData } from './index.ts';
import { RDFA, readItems } from './items.ts';

/** `http://schema.org/Product`, `schema:Product` and `product` are one name. */
function shortName(name: string): string {
  const last = /[\s/#:]/.test(name) ? name.trim().replace(/\/$/, '').split(/[/#:]/).at(-1) : name;
  return last?.toLowerCase() ?? '';
}

function plainText(value: unknown): string {
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') return squeeze(decodeEntities(value, 'text'));
  const inner = isObject(value) ? (value['@value'] ?? value.name ?? value.url ?? value['@id']) : undefined;
  return inner === undefined ? '' : plainText(listOf(inner)[0]);
}

/** A reference to a thing that the page does not describe has only its URL, where words are wanted. */
export const isReference = (text: string): boolean => /^(?:https?:\/\/\S+|\/?#(?:\/\S+|[a-z]+)|_:\S+)$/.test(text);

const MOST_THINGS = 1000;
const MOST_VALUES = 100;
const propertyMaps = new WeakMap<JsonObject, Map<string, unknown>>();

function propertiesOf(object: JsonObject): Map<string, unknown> {
  const properties = propertyMaps.get(object) ?? new Map(Object.entries(object).map(([name, value]) => [shortName(name), value]));
  propertyMaps.set(object, properties);
  return properties;
}

export class Thing {
  readonly types: string[];
  /** Its own, then those of the object that its `@id` refers to. */
  private readonly properties: Map<string, unknown>[];

  constructor(
    object: JsonObject,
    private readonly byId: Map<unknown, JsonObject>,
    /** The properties that lead here from the top, in lower case. */
    readonly path: string[],
  ) {
    this.properties = [object, byId.get(object['@id']) ?? object].map(propertiesOf);
    this.types = [...this.values('@type'), ...this.values('type')].map((type) => shortName(plainText(type)));
  }

  is(type: RegExp): boolean {
    return this.types.some((name) => type.test(name));
  }

  values(name: string, most = MOST_VALUES): unknown[] {
    return listOf(this.properties[0].get(name.toLowerCase()) ?? this.properties[1].get(name.toLowerCase())).slice(0, most);
  }

  texts(name: string): string[] {
    return this.values(name)
      .map((value) => plainText(isObject(value) && !value.name ? (this.byId.get(value['@id']) ?? value) : value))
      .filter((text) => text !== '' && text !== 'null' && text !== 'undefined');
  }

  /** The first text under the first of these names that has one. */
  text(...names: string[]): string | null {
    return names.flatMap((name) => this.texts(name))[0] ?? null;
  }

  things(name: string, most = MOST_VALUES): Thing[] {
    return this.values(name, most)
      .filter(isObject)
      .map((object) => new Thing(object, this.byId, [...this.path, name.toLowerCase()]));
  }
}

export interface Markup {
  /** Everything that has a type, at any depth, in the order of JSON-LD, microdata and RDFa. */
  things: Thing[];
  /** The first value under the first of these Open Graph names that has one. */
  openGraph(...names: string[]): string | null;
  /** All the values under one name. */
  openGraphs(name: string): string[];
}

const markupByUrl = perDocument(() => new Map<string, Markup>());

/** It is read once, for `meta`, `product` and `business` together. */
export function markupOf(document: FlatDocument, url: string): Markup {
  const known = markupByUrl(document);
  const markup = known.get(url) ?? readMarkup(document, url);
  known.set(url, markup);
  return markup;
}

function readMarkup(document: FlatDocument, url: string): Markup {
  const { jsonLd, microdata, openGraph } = structuredData(document, url);
  const byId = new Map<unknown, JsonObject>();
  const found: [JsonObject, string[]][] = [];
  const visit = (value: unknown, path: string[]): void => {
    for (const object of listOf(value).filter(isObject)) {
      if (object['@type'] ?? object.type) found.push([object, path]);
      if (object['@id'] && propertiesOf(object).size > propertiesOf(byId.get(object['@id']) ?? {}).size) byId.set(object['@id'], object);
      for (const [name, inner] of Object.entries(object)) {
        if (typeof inner === 'object') visit(inner, name === '@graph' ? path : [...path, shortName(name)]);
      }
    }
  };
  visit([...jsonLd, ...microdata, ...readItems(document, RDFA, linkResolver(document, url))], []);
  return {
    things: found.slice(0, MOST_THINGS).map(([object, path]) => new Thing(object, byId, path)),
    openGraph: (...names) => names.flatMap((name) => openGraph[name] ?? []).find(Boolean) ?? null,
    openGraphs: (name) => [openGraph[name] ?? []].flat().filter(Boolean),
  };
}
