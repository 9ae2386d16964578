// Where a picture really is. Lazy loaders keep its address in a data attribute, and a placeholder in `src`.
import { decodeEntities } from '../../../scan/entities.ts';
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Flag, Tag } from '../../flat/names.ts';
import { parseMarkup } from '../../flat/parse.ts';

const LAZY_SOURCE = /^data-(?:.*src|original|lazy|lazyload|echo|url|image)$/;
const LAZY_SET = /^data-.*srcset$/;
/** Themes keep addresses for other uses in such attributes. */
const OTHER_USE = /fallback|error|hover|zoom|dark|placeholder|thumb|lowsrc|pin/;

/** Graphviz gives each arrow a title that names its ends. Names that it made up, such as `node7`, tell nothing. */
const ARROW = /^(?!(?:node|n)?\d+\b)([\p{L}\p{N}_:. ]{1,100})->([\p{L}\p{N}_:. ]{1,100})$/iu;
const SMALLEST_EMBEDDED = 1000;
const LEAST_LABELS = 3;
const LARGEST_DIAGRAM = 2 ** 20;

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

/** A picture whose bytes are in the page. Smaller ones are placeholders and icons. */
export function isEmbedded(document: FlatDocument, picture: Node): boolean {
  const written = document.attribute(picture, 'src') ?? '';
  return written.length >= SMALLEST_EMBEDDED && written.startsWith('data:image/') && !isPixel(document, picture);
}

/** Blogs draw an emoji as a picture, with the character as its alt text. */
export function isEmoji(document: FlatDocument, picture: Node): boolean {
  return /(?:^|\s)(?:emoji|twemoji|emojione|wp-smiley)(?:\s|$)/.test(document.attribute(picture, 'class') ?? '');
}

/** The labels and arrows of a diagram that is drawn in the page. A drawing with fewer is an icon or a logo. */
export function labelsOf(document: FlatDocument, svg: Node): string[] {
  const size = document.contentEnd[svg] - document.contentStart[svg];
  const markup = size > LARGEST_DIAGRAM || document.flags[svg] & Flag.ariaHidden ? '' : document.sourceOf(svg);
  if (!/<(?:text|foreignObject)[\s>]/i.test(markup)) return [];
  // A document keeps nothing of what is in a drawing, so that is read on its own, with XML's empty elements.
  const drawing = parseMarkup(markup, true);
  const labels: string[] = [];
  for (let node = 0; node < drawing.size; ) {
    const isLabel = drawing.tag[node] === Tag.foreignobject || (drawing.tag[node] === Tag.unknown && drawing.nameOf(node) === 'text');
    if (isLabel && drawing.textOf(node) !== '') labels.push(drawing.textOf(node));
    const arrow = drawing.tag[node] === Tag.title ? ARROW.exec(decodeEntities(drawing.sourceOf(node), 'text')) : null;
    if (arrow) labels.push(`${arrow[1]} → ${arrow[2]}`);
    node = isLabel ? drawing.end[node] : node + 1;
  }
  return labels.length >= LEAST_LABELS ? labels : [];
}
