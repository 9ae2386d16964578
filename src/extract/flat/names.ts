// The tags and attributes that have a number in a flat document, and what the tree builder must know of each.
import * as tree from '../../scan/assembly/tree/protocol.ts';

const KNOWN_TO_BUILDER = {
  text: tree.TEXT,
  unknown: tree.UNKNOWN,
  html: tree.HTML,
  head: tree.HEAD,
  body: tree.BODY,
  p: tree.P,
  a: tree.A,
  br: tree.BR,
  li: tree.LI,
  dd: tree.DD,
  dt: tree.DT,
  table: tree.TABLE,
  tbody: tree.TBODY,
  tr: tree.TR,
  script: tree.SCRIPT,
  noscript: tree.NOSCRIPT,
  template: tree.TEMPLATE,
  svg: tree.SVG,
  math: tree.MATH,
  plaintext: tree.PLAINTEXT,
  form: tree.FORM,
};

const OTHER_TAGS = `h1 h2 h3 h4 h5 h6 abbr address annotation applet area article aside audio b base basefont bgsound big blockquote
  button canvas caption center cite code col colgroup datalist del desc details dfn dialog dir div dl em embed fieldset figcaption figure
  font footer foreignobject frame header hgroup hr i iframe img input ins kbd keygen label legend link listing main map marquee menu meta
  mi mjx-container mn mo ms mtext nav nobr noembed noframes object ol optgroup option param picture pre q rp rt ruby s samp search section
  select slot small source span strike strong style sub summary sup td textarea tfoot th thead time title track tt u ul var video wbr xmp`;

type Words<Text extends string, Found = never> = Text extends `${infer First} ${infer Rest}`
  ? Words<Rest, Found | (First extends `${infer Word}\n` ? Word : First)>
  : Exclude<Found | Text, ''>;

export type TagName = keyof typeof KNOWN_TO_BUILDER | Words<typeof OTHER_TAGS>;

export const splitWords = (words: string): string[] => words.trim().split(/\s+/);

/** By number. */
export const TAG_NAMES: readonly string[] = [...Object.keys(KNOWN_TO_BUILDER), ...splitWords(OTHER_TAGS)];

/** The number of each tag. `text` is that of a text node, and `unknown` that of any element which is not listed. */
export const Tag = Object.fromEntries(TAG_NAMES.map((name, number) => [name, number])) as Readonly<Record<TagName, number>>;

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

/** What may be true of a node. */
export const Flag = {
  block: tree.IS_BLOCK,
  holdsBlock: tree.HOLDS_BLOCK,
  hidden: tree.IS_HIDDEN,
  href: tree.HAS_HREF,
  shadowRoot: tree.IS_SHADOW_ROOT,
  keepsSpaces: tree.KEEPS_SPACES,
  unselectable: tree.IS_UNSELECTABLE,
  hasSigns: tree.HAS_SIGNS,
  raised: tree.IS_RAISED,
  lowered: tree.IS_LOWERED,
  /** It has an `id` or a `name`. */
  named: tree.FIRST_FREE_FLAG,
  role: tree.FIRST_FREE_FLAG << 1,
  /** It has an attribute of microdata or RDFa. */
  annotated: tree.FIRST_FREE_FLAG << 2,
  /** A word in its names belongs to a convention of site engines, so they are worth reading. */
  conventional: tree.FIRST_FREE_FLAG << 3,
  ariaHidden: tree.FIRST_FREE_FLAG << 4,
};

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
