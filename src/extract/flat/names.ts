// The tags and attributes that have a number in a flat document, and what the tree builder must know of each.
import * as tree from '../../scan/assembly/tree/protocol.ts';

// These are enums because the bundler writes an enum's numbers where they are used. As properties they cost a tenth of the reading.
/** `text` is the tag of a text node, and `unknown` that of any element which is not listed. Up to `form`, the builder knows these numbers. */
// biome-ignore format: one to a line would hide the rest of the file
export enum Tag {
  text, unknown, html, head, body, p, a, br, li, dd, dt, table, tbody, tr, script, noscript, template, svg, math, plaintext, form,
  h1, h2, h3, h4, h5, h6, abbr, address, annotation, applet, area, article, aside, audio, b, base, basefont, bgsound, big, blockquote,
  button, canvas, caption, center, cite, code, col, colgroup, datalist, del, desc, details, dfn, dialog, dir, div, dl, em, embed,
  fieldset, figcaption, figure, font, footer, foreignobject, frame, header, hgroup, hr, i, iframe, img, input, ins, kbd, keygen,
  label, legend, link, listing, main, map, marquee, menu, meta, mi, 'mjx-container', mn, mo, ms, mtext, nav, nobr, noembed, noframes,
  object, ol, optgroup, option, param, picture, pre, q, rp, rt, ruby, s, samp, search, section, select, slot, small, source, span,
  strike, strong, style, sub, summary, sup, td, textarea, tfoot, th, thead, time, title, track, tt, u, ul, var, video, wbr, xmp,
}

export type TagName = keyof typeof Tag;

export const splitWords = (words: string): string[] => words.trim().split(/\s+/);

/** The names of an enum's members, in their order. */
export const namesIn = <Members extends object>(members: Members): (keyof Members)[] =>
  Object.values(members).filter((member) => typeof member === 'string') as (keyof Members)[];

/** By number. */
export const TAG_NAMES: readonly string[] = namesIn(Tag);

/** XHTML and word processors give MathML a prefix. */
export const TAG_ALIASES: [alias: string, tag: number][] = ['m', 'mml'].flatMap((prefix) => [
  [`${prefix}:math`, Tag.math],
  [`${prefix}:annotation`, Tag.annotation],
]);

/** A table that has 1 at the numbers of these tags. */
export function tagSet(names: string): Uint8Array {
  const set = new Uint8Array(tree.MAX_TAGS);
  for (const name of splitWords(names)) {
    if (!Object.hasOwn(Tag, name)) throw new Error(`<${name}> has no number.`);
    set[Tag[name as TagName]] = 1;
  }
  return set;
}

/** 1 to 6, or 0 for a tag that is no heading. */
export const headingLevel = (tag: number): number => (tag >= Tag.h1 && tag <= Tag.h6 ? tag - Tag.h1 + 1 : 0);

const SECTIONS = `article aside blockquote center details dir dl fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup
  listing main menu nav ol plaintext pre search section summary table ul xmp dd dt li`;

export const TAG_TRAITS: [trait: number, tags: string][] = [
  [tree.BLOCK | tree.CLOSES_P, `${SECTIONS} address dialog div hr p`],
  [tree.BLOCK, 'body caption legend tbody td tfoot th thead tr'],
  [tree.ITEM_SCOPE, `${SECTIONS} button`],
  [tree.VOID, 'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'],
  [tree.RAW, 'iframe noembed noframes plaintext script style textarea title xmp'],
  [tree.UNSEEN, 'annotation canvas datalist head iframe noembed noframes rp rt script select style svg template textarea title'],
  [tree.PREFORMATTED, 'listing plaintext pre xmp'],
  [tree.METADATA, 'base basefont bgsound link meta noframes noscript script style template title'],
  [tree.SCOPE, 'applet caption foreignobject marquee object table td template th'],
  [tree.HEADING, 'h1 h2 h3 h4 h5 h6'],
  [tree.TABLE_SECTION, 'caption colgroup tbody tfoot thead'],
  [tree.ROW_GROUP, 'tbody tfoot thead'],
  [tree.LIST, 'ol ul'],
  [tree.PARAGRAPH_SCOPE, 'button'],
  [tree.CELL, 'td th'],
  [tree.LEAVES_FOREIGN, 'b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta'],
  [tree.LEAVES_FOREIGN, 'nobr ol p pre ruby s small span strike strong sub sup table tt u ul var'],
  [tree.HOLDS_HTML, 'desc foreignobject mi mn mo ms mtext'],
  [tree.ALTERNATIVE, 'option rp rt'],
  [tree.FORMATTING, 'a b big code em font form i nobr s small strike strong tt u'],
  [tree.NEVER_NESTS, 'a button nobr select'],
];

/** What may be true of a node. Up to `setApart`, the builder sets these, and its protocol says what they mean. */
export enum Flag {
  block = 1 << 0,
  holdsBlock = 1 << 1,
  hidden = 1 << 2,
  href = 1 << 3,
  shadowRoot = 1 << 4,
  keepsSpaces = 1 << 5,
  raised = 1 << 6,
  lowered = 1 << 7,
  unselectable = 1 << 8,
  hasSigns = 1 << 9,
  lined = 1 << 10,
  setApart = 1 << 11,
  /** It has an `id` or a `name`. */
  named = 1 << 12,
  role = 1 << 13,
  /** It has an attribute of microdata or RDFa. */
  annotated = 1 << 14,
  /** A word in its names belongs to a convention of site engines, so they are worth reading. */
  conventional = 1 << 15,
  ariaHidden = 1 << 16,
}

/** Other attributes can be read too, more slowly. */
export const ATTRIBUTE_TRAITS = {
  class: tree.GIVES_HINTS | tree.IS_CLASS,
  id: tree.GIVES_HINTS | tree.IS_ID | Flag.named,
  role: tree.GIVES_HINTS | Flag.role,
  itemprop: tree.GIVES_HINTS | Flag.annotated,
  itemscope: Flag.annotated,
  itemtype: Flag.annotated,
  property: Flag.annotated,
  typeof: Flag.annotated,
  style: tree.IS_STYLE,
  hidden: Flag.hidden,
  href: Flag.href,
  name: Flag.named,
  shadowroot: Flag.shadowRoot,
  shadowrootmode: Flag.shadowRoot,
  'aria-hidden': Flag.ariaHidden,
  alt: 0,
  colspan: 0,
  content: 0,
  datetime: 0,
  'data-lang': 0,
  'data-language': 0,
  height: 0,
  'http-equiv': 0,
  lang: 0,
  rel: 0,
  rowspan: 0,
  src: 0,
  srcset: 0,
  start: 0,
  title: 0,
  type: 0,
  value: 0,
  width: 0,
};

export const ATTRIBUTE_NUMBERS: ReadonlyMap<string, number> = new Map(Object.keys(ATTRIBUTE_TRAITS).map((name, i) => [name, i + 1]));
