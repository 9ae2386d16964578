// Where a picture really is. Lazy loaders keep its address in a data attribute, and a placeholder in `src`.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Tag } from '../../flat/names.ts';

const LAZY_SOURCE = /^data-(?:.*src|original|lazy|lazyload|echo|url|image)$/;
const LAZY_SET = /^data-.*srcset$/;
/** Themes keep addresses for other uses in such attributes. */
const OTHER_USE = /fallback|error|hover|zoom|dark|placeholder|thumb|lowsrc|pin/;

const firstOfSet = (set: string | undefined): string | undefined => set?.trim().split(/,?\s/, 1)[0];
const isAddress = (value: string | undefined): value is string =>
  value !== undefined && /[./]/.test(value) && !/^\s*(?:data|about|blob):/i.test(value);

function isPixel(document: FlatDocument, picture: Node): boolean {
  const sides = [document.attribute(picture, 'width'), document.attribute(picture, 'height')];
  return sides.some((side) => side !== undefined && Number.parseInt(side, 10) <= 1);
}

/** Undefined for a tracker's pixel. */
export function sourceOf(document: FlatDocument, picture: Node): string | undefined {
  const written = document.attribute(picture, 'src');
  const hasData = document.source.subarray(document.sourceStart[picture], document.contentStart[picture]).includes('data-');
  const data = hasData ? [...document.attributes(picture)].filter(([name]) => !OTHER_USE.test(name)) : [];
  const lazy = data.filter(([name]) => LAZY_SOURCE.test(name)).map(([, value]) => value);
  const lazySets = data.filter(([name]) => LAZY_SET.test(name)).map(([, value]) => firstOfSet(value));
  const sets = [document.attribute(picture, 'srcset')];
  const parent = document.parent[picture];
  for (const source of document.tag[parent] === Tag.picture ? document.all(Tag.source, parent) : []) {
    sets.push(document.attribute(source, 'srcset') ?? document.attribute(source, 'data-srcset'));
  }
  const plain = written && !written.includes(':') ? written : undefined;
  const source = [...lazy, ...lazySets, written, ...sets.map(firstOfSet)].find(isAddress) ?? plain;
  return source === written && isPixel(document, picture) ? undefined : source;
}

/** Blogs draw an emoji as a picture, with the character as its alt text. */
export function isEmoji(document: FlatDocument, picture: Node): boolean {
  return /(?:^|\s)(?:emoji|twemoji|emojione|wp-smiley)(?:\s|$)/.test(document.attribute(picture, 'class') ?? '');
}
