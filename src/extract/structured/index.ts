import { type FlatDocument, perDocument } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import type { JsonObject } from '../values/json.ts';
import { linkResolver } from '../values/page.ts';
import { MICRODATA, readItems, trimmed } from './items.ts';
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

function readOpenGraph(document: FlatDocument): StructuredData['openGraph'] {
  const values = new Map<string, string[]>();
  for (const meta of document.all(Tag.meta)) {
    const name = [document.attribute(meta, 'property'), document.attribute(meta, 'name')]
      .find((candidate) => OPEN_GRAPH.test(candidate ?? ''))
      ?.trim();
    const content = name && document.attribute(meta, 'content');
    if (!name || content === undefined) continue;
    const known = values.get(name) ?? [];
    values.set(name, known);
    known.push(trimmed(content));
  }
  return Object.fromEntries([...values].map(([name, found]) => [name, found.length === 1 ? found[0] : found]));
}

export function structuredData(document: FlatDocument, url: string): StructuredData {
  return {
    jsonLd: jsonLdOf(document),
    microdata: readItems(document, MICRODATA, linkResolver(document, url)),
    openGraph: readOpenGraph(document),
  };
}
