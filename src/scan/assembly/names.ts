// The tags, attributes and keywords that mean something to the scanner, in small hash tables.
import { GOLDEN, nameKey, SPACE } from './bytes';
import { ATTRIBUTE_NAMES, KEYWORDS, NAME_SLOTS, PAGE, TAG_NAMES } from './memory';
import { NOFOLLOW, NOINDEX } from './protocol';

/** What a start tag is read for. It is the low byte of the tag's traits. */
export enum Role {
  None,
  Anchor,
  Area,
  Frame,
  Link,
  Base,
  Meta,
  Title,
  Script,
  Style,
  Image,
  Video,
  Media,
  Object,
  Use,
  Input,
  Font,
  Template,
  Main,
  Svg,
  Math,
  Annotation,
  TextArea,
  PlainText,
}
export const ROLE: u32 = 0xff;

/** It starts and ends a block of text. */
export const BLOCK: u32 = 1 << 8;
export const VOID: u32 = 1 << 9;
/** Its content is not markup. */
export const RAW: u32 = 1 << 10;
/** Its content is never shown. */
export const UNSEEN: u32 = 1 << 11;
/** It holds a site's furniture, not the page's own text. */
export const FURNITURE: u32 = 1 << 12;
/** Its start tag ends any SVG or MathML around it. */
export const LEAVES_FOREIGN: u32 = 1 << 13;
/** End tags inside it close nothing outside it. */
export const BOUNDARY: u32 = 1 << 14;
export const HTML_IN_SVG: u32 = 1 << 15;
export const HTML_IN_MATH: u32 = 1 << 16;
/** Its tags open and close nothing. */
export const IMPLIED: u32 = 1 << 17;
/** It parts words, but not blocks. */
export const GAP: u32 = 1 << 18;
/** Its end tag closes whatever is open inside it. */
export const CLOSES_ALL: u32 = 1 << 19;
/** Its stray end tag acts as a start tag. */
export const SELF_STARTING: u32 = 1 << 20;
/** It is furniture, unless it belongs to an article or to the main content. */
export const HEAD_OR_FOOT: u32 = 1 << 21;
export const ARTICLE: u32 = 1 << 22;
/** Like a block, it keeps the end tag of an inline element from closing anything outside it. */
export const STOPS_INLINE: u32 = 1 << 23;

export enum Attribute {
  None,
  Href,
  XlinkHref,
  Src,
  LazySrc,
  Srcset,
  LazySrcset,
  LazyBackground,
  Poster,
  Data,
  Background,
  Style,
  Rel,
  Name,
  Content,
  HttpEquiv,
  Type,
  Width,
  Encoding,
  ShadowRootMode,
  FontStyling,
}

/** Keywords in attribute values, beside NOFOLLOW and NOINDEX. */
export const REL_CANONICAL: u32 = 1 << 2;
export const REL_PAGE: u32 = 1 << 3;
export const REL_ASSET: u32 = 1 << 4;
export const IS_REFRESH: u32 = 1 << 5;
export const IS_PASSWORD: u32 = 1 << 6;
export const IS_SCRIPT: u32 = 1 << 7;
export const IS_HTML: u32 = 1 << 8;
export const IS_TINY: u32 = 1 << 9;
export const IS_IMPORT_MAP: u32 = 1 << 10;

export function bucketOf(key: u64): usize {
  return usize((key * GOLDEN) >> 54);
}

/** A slot holds a key and its value. The tables are mostly empty, so the search is short. */
function slotOf(table: usize, key: u64): usize {
  let bucket = bucketOf(key);
  while (load<u64>(table + bucket * 16) !== key && load<u64>(table + bucket * 16) !== 0) bucket = (bucket + 1) & (NAME_SLOTS - 1);
  return table + bucket * 16;
}

/** 0 for a name that is not in the table. */
export function lookUp(table: usize, key: u64): u32 {
  return load<u32>(slotOf(table, key), 8);
}

function define(table: usize, value: u32, names: string): void {
  let end = PAGE;
  for (let i = 0; i <= names.length; i++) {
    if (i < names.length && names.charCodeAt(i) !== SPACE) {
      store<u8>(end++, names.charCodeAt(i));
      continue;
    }
    const key = nameKey(PAGE, end);
    const slot = slotOf(table, key);
    store<u64>(slot, key);
    store<u32>(slot, load<u32>(slot, 8) | value, 8);
    end = PAGE;
  }
}

export function defineNames(): void {
  defineRoles();
  defineTraits();
  defineAttributes();
  defineKeywords();
}

function defineRoles(): void {
  define(TAG_NAMES, Role.Anchor, 'a');
  define(TAG_NAMES, Role.Area, 'area');
  define(TAG_NAMES, Role.Frame, 'frame iframe');
  define(TAG_NAMES, Role.Link, 'link');
  define(TAG_NAMES, Role.Base, 'base');
  define(TAG_NAMES, Role.Meta, 'meta');
  define(TAG_NAMES, Role.Title, 'title');
  define(TAG_NAMES, Role.Script, 'script');
  define(TAG_NAMES, Role.Style, 'style');
  define(TAG_NAMES, Role.Image, 'img image');
  define(TAG_NAMES, Role.Video, 'video source');
  define(TAG_NAMES, Role.Media, 'audio track embed');
  define(TAG_NAMES, Role.Object, 'object');
  define(TAG_NAMES, Role.Use, 'use');
  define(TAG_NAMES, Role.Input, 'input');
  define(TAG_NAMES, Role.Font, 'font');
  define(TAG_NAMES, Role.Template, 'template');
  define(TAG_NAMES, Role.Main, 'main');
  define(TAG_NAMES, Role.Svg, 'svg');
  define(TAG_NAMES, Role.Math, 'math');
  define(TAG_NAMES, Role.Annotation, 'annotation-xml');
  define(TAG_NAMES, Role.TextArea, 'textarea');
  define(TAG_NAMES, Role.PlainText, 'plaintext');
}

function defineTraits(): void {
  define(TAG_NAMES, BLOCK | LEAVES_FOREIGN, 'blockquote center dd div dl dt h1 h2 h3 h4 h5 h6 hr li listing menu ol p pre table ul');
  define(TAG_NAMES, BLOCK, 'address button details dialog dir fieldset figcaption figure form hgroup legend option');
  define(TAG_NAMES, BLOCK, 'plaintext search section select summary textarea xmp');
  define(TAG_NAMES, BLOCK | FURNITURE, 'aside nav');
  define(TAG_NAMES, BLOCK | HEAD_OR_FOOT, 'footer header');
  define(TAG_NAMES, BLOCK | ARTICLE, 'article main');
  define(TAG_NAMES, BLOCK | CLOSES_ALL, 'caption table tbody td tfoot th thead tr');
  define(TAG_NAMES, CLOSES_ALL, 'template');
  define(TAG_NAMES, LEAVES_FOREIGN, 'b big body br code em embed head i img meta nobr ruby s small span strike strong sub sup tt u var');
  define(TAG_NAMES, VOID, 'area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr');
  define(TAG_NAMES, RAW, 'textarea xmp');
  define(TAG_NAMES, RAW | UNSEEN, 'iframe noembed noframes script style title');
  define(TAG_NAMES, UNSEEN, 'annotation desc metadata');
  define(TAG_NAMES, BOUNDARY, 'applet marquee object table template');
  define(TAG_NAMES, STOPS_INLINE, 'noscript');
  define(TAG_NAMES, HTML_IN_SVG, 'desc foreignobject title');
  define(TAG_NAMES, HTML_IN_MATH, 'mi mn mo ms mtext');
  define(TAG_NAMES, IMPLIED, 'body head html');
  define(TAG_NAMES, GAP, 'br img input text');
  define(TAG_NAMES, SELF_STARTING, 'br p');
}

function defineAttributes(): void {
  define(ATTRIBUTE_NAMES, Attribute.Href, 'href');
  define(ATTRIBUTE_NAMES, Attribute.XlinkHref, 'xlink:href');
  define(ATTRIBUTE_NAMES, Attribute.Src, 'src');
  define(ATTRIBUTE_NAMES, Attribute.LazySrc, 'data-src data-lazy-src data-original');
  define(ATTRIBUTE_NAMES, Attribute.Srcset, 'srcset imagesrcset');
  define(ATTRIBUTE_NAMES, Attribute.LazySrcset, 'data-srcset data-lazy-srcset');
  define(ATTRIBUTE_NAMES, Attribute.LazyBackground, 'data-bg data-background data-lazy data-poster');
  define(ATTRIBUTE_NAMES, Attribute.Poster, 'poster');
  define(ATTRIBUTE_NAMES, Attribute.Data, 'data');
  define(ATTRIBUTE_NAMES, Attribute.Background, 'background');
  define(ATTRIBUTE_NAMES, Attribute.Style, 'style');
  define(ATTRIBUTE_NAMES, Attribute.Rel, 'rel');
  define(ATTRIBUTE_NAMES, Attribute.Name, 'name');
  define(ATTRIBUTE_NAMES, Attribute.Content, 'content');
  define(ATTRIBUTE_NAMES, Attribute.HttpEquiv, 'http-equiv');
  define(ATTRIBUTE_NAMES, Attribute.Type, 'type');
  define(ATTRIBUTE_NAMES, Attribute.Width, 'width');
  define(ATTRIBUTE_NAMES, Attribute.Encoding, 'encoding');
  define(ATTRIBUTE_NAMES, Attribute.ShadowRootMode, 'shadowrootmode');
  define(ATTRIBUTE_NAMES, Attribute.FontStyling, 'color face size');
}

function defineKeywords(): void {
  define(KEYWORDS, NOFOLLOW, 'nofollow none');
  define(KEYWORDS, NOINDEX, 'noindex none');
  define(KEYWORDS, REL_CANONICAL, 'canonical');
  define(KEYWORDS, REL_PAGE, 'alternate canonical next prev previous');
  define(KEYWORDS, REL_ASSET, 'apple-touch-icon apple-touch-icon-precomposed icon manifest mask-icon modulepreload preload stylesheet');
  define(KEYWORDS, IS_REFRESH, 'refresh');
  define(KEYWORDS, IS_PASSWORD, 'password');
  define(KEYWORDS, IS_SCRIPT, 'application/ecmascript application/javascript application/x-javascript');
  define(KEYWORDS, IS_SCRIPT, 'module text/ecmascript text/javascript');
  define(KEYWORDS, IS_IMPORT_MAP, 'importmap');
  define(KEYWORDS, IS_HTML, 'application/xhtml+xml text/html');
  define(KEYWORDS, IS_TINY, '0 1 2');
}
