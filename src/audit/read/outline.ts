// What a page's elements say of it: the places that a link can lead to, its heading and its pictures.
import { storable } from '../../corpus/indexes/database.ts';
import type { FlatDocument, Node } from '../../extract/flat/document.ts';
import { metaTagsOf, titleOf } from '../../extract/flat/head.ts';
import { Flag, Tag } from '../../extract/flat/names.ts';

const LONGEST_TEXT = 500;
const MOST_PICTURES = 100;
const ID_ATTRIBUTE = /\sid\s?=\s?(?:"([^"]{1,200})"|'([^']{1,200})'|([^\s"'>]{1,200}))/gi;

export interface Outline {
  title: string | null;
  description: string | null;
  hasHeading: boolean;
  /** The addresses of the pictures that have no `alt` attribute. */
  withoutAlt: string[];
}

/** Null for a page that scripts are to fill, whose ids cannot be known without running them. */
export function idsOf(document: FlatDocument): Set<string> | null {
  const ids = new Set<string>();
  for (let node = 0; node < document.size; node++) {
    if ((document.flags[node] & Flag.named) === 0) continue;
    const id = document.attribute(node, 'id');
    const name = document.tag[node] === Tag.a ? document.attribute(node, 'name') : undefined;
    if (id) ids.add(id);
    if (name) ids.add(name);
  }
  // A flat document has no nodes for the parts of a drawing.
  for (const drawing of document.all(Tag.svg)) {
    for (const [, quoted, singleQuoted, bare] of document.sourceOf(drawing).matchAll(ID_ATTRIBUTE)) ids.add(quoted ?? singleQuoted ?? bare);
  }
  const isShell = document.text.trim() === '' && document.tag.includes(Tag.script);
  return isShell ? null : ids;
}

/** By each picture's `src`, as it is written. */
export function altTextsOf(document: FlatDocument): Map<string | undefined, string | undefined> {
  return new Map(document.all(Tag.img).map((picture) => [document.attribute(picture, 'src'), document.attribute(picture, 'alt')]));
}

/** An empty `alt` marks a decoration, and so is no fault. Nor is a counting pixel, or a picture that ARIA names or hides. */
function lacksAlt(document: FlatDocument, picture: Node): boolean {
  const value = (name: string): string | undefined => document.attribute(picture, name);
  if (value('alt') !== undefined || value('aria-label') || value('aria-labelledby')) return false;
  return value('aria-hidden') !== 'true' && !/^(?:none|presentation)$/.test(value('role') ?? '') && !/^[01]$/.test(value('width') ?? '');
}

export function outlineOf(document: FlatDocument, resolve: (href: string) => string | null): Outline {
  const shortened = (text: string | null | undefined): string | null => storable(text?.slice(0, LONGEST_TEXT) ?? '') || null;
  const sources = document
    .all(Tag.img)
    .filter((picture) => lacksAlt(document, picture))
    .map((picture) => document.attribute(picture, 'src') || document.attribute(picture, 'data-src') || '');
  return {
    title: shortened(titleOf(document)),
    description: shortened(metaTagsOf(document).get('description')),
    hasHeading: document.tag.includes(Tag.h1),
    withoutAlt: [...new Set(sources)].slice(0, MOST_PICTURES).map((src) => (src && resolve(src)) || storable(src.slice(0, 60))),
  };
}
