import { type Document, findElements } from '../dom.ts';
import type { JsonObject } from '../values/json.ts';
import { linkResolver, perDocument } from '../values/page.ts';
import { MICRODATA, readItems } from './items.ts';
import { readJsonLd } from './json-ld.ts';

export interface StructuredData {
  /** The objects in the page's JSON-LD scripts, as they were written. */
  jsonLd: JsonObject[];
  /** Items in the shape of JSON-LD: `@type`, `@id` and the properties, with a list where one is repeated. */
  microdata: JsonObject[];
  /** By full name, such as `og:title`, with a list where one is repeated. */
  openGraph: Record<string, string | string[]>;
}

const OPEN_GRAPH = /^(og|article|book|books|business|music|place|product|profile|restaurant|video):/i;
const jsonLdOf = perDocument(readJsonLd);

function readOpenGraph(document: Document): StructuredData['openGraph'] {
  const values = new Map<string, string[]>();
  for (const { attribs } of findElements(document, (element) => element.name === 'meta')) {
    const name = [attribs.property, attribs.name].find((candidate) => OPEN_GRAPH.test(candidate ?? ''))?.trim();
    if (!name || attribs.content === undefined) continue;
    const known = values.get(name) ?? [];
    values.set(name, known);
    known.push(attribs.content.trim());
  }
  return Object.fromEntries([...values].map(([name, found]) => [name, found.length === 1 ? found[0] : found]));
}

export function structuredData(document: Document, url: string): StructuredData {
  return {
    jsonLd: jsonLdOf(document),
    microdata: readItems(document, MICRODATA, linkResolver(document, url)),
    openGraph: readOpenGraph(document),
  };
}
