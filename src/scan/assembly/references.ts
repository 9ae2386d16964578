// What each start tag refers to: pages, assets, and the rules in meta tags.
import { endOf, has, hasValue, keywordsOf, startOf } from './attributes';
import { count, field, REFERENCE_LIST, SUMMARY, setField, setSpan } from './memory';
import { Attribute, IS_IMPORT_MAP, IS_PASSWORD, IS_REFRESH, IS_SCRIPT, IS_TINY, REL_ASSET, REL_CANONICAL, REL_PAGE, Role } from './names';
import { printPicture } from './print';
import {
  ANCHOR_TEXT,
  ASSET,
  BASE,
  CANONICAL,
  FLAGS,
  IMPORT_MAP,
  KIND,
  KINDS,
  LAZY_ASSET,
  LINK,
  MAX_REFERENCES,
  NOFOLLOW,
  NOFOLLOW_LINKS,
  NOINDEX,
  PASSWORD_FIELDS,
  REFERENCE_FIELDS,
  REFERENCES,
  REFRESH,
  ROBOTS,
  SCRIPT_TEXT,
  SCRIPTS,
  SPAN,
  SRCSET,
  STYLE_ATTRIBUTE,
  STYLE_SHEET,
} from './protocol';
import { endLinkText, startLinkText, textEnd } from './text';

const ASSET_KINDS = ASSET | SRCSET | STYLE_ATTRIBUTE | STYLE_SHEET | LAZY_ASSET;

let unwanted = 0;
/** The reference of the `a` element whose text is being read, or 0. */
let openAnchor: usize = 0;

export function resetReferences(assets: bool): void {
  unwanted = assets ? 0 : ASSET_KINDS;
  openAnchor = 0;
}

export function referenceAt(index: u32): usize {
  return REFERENCE_LIST + index * REFERENCE_FIELDS * 4;
}

/** Returns the new reference, or 0 if it is not kept. */
export function addReference(kind: i32, start: usize, end: usize, flags: u32 = 0): usize {
  if (kind & unwanted || field(SUMMARY, REFERENCES) === u32(MAX_REFERENCES)) return 0;
  const reference = referenceAt(count(REFERENCES));
  setField(reference, KIND, kind);
  setSpan(reference, SPAN, start, end);
  setField(reference, FLAGS, flags);
  if (kind === LINK && flags & NOFOLLOW) count(NOFOLLOW_LINKS);
  setSpan(reference, ANCHOR_TEXT, 0, 0);
  setField(SUMMARY, KINDS, field(SUMMARY, KINDS) | kind);
  return reference;
}

function refer(kind: i32, attribute: Attribute, flags: u32 = 0): usize {
  return has(attribute) ? addReference(kind, startOf(attribute), endOf(attribute), flags) : 0;
}

/** A page has one title, one base and one canonical URL: the first. */
export function noteFirst(index: i32, start: usize, end: usize): void {
  if (field(SUMMARY, index) === 0) setSpan(SUMMARY, index, start, end);
}

export function closeAnchor(): void {
  if (openAnchor === 0) return;
  setField(openAnchor, ANCHOR_TEXT + 1, u32(textEnd));
  endLinkText();
  openAnchor = 0;
}

function readAnchor(href: Attribute): void {
  closeAnchor();
  openAnchor = refer(LINK, href, keywordsOf(Attribute.Rel) & NOFOLLOW);
  if (openAnchor === 0) return;
  setField(openAnchor, ANCHOR_TEXT, u32(textEnd));
  startLinkText();
}

/** Any element can load a picture through these. */
export function readStyling(): void {
  refer(STYLE_ATTRIBUTE, Attribute.Style);
  refer(ASSET, Attribute.Background);
  refer(LAZY_ASSET, Attribute.LazyBackground);
}

/** The text of the script whose tag was read last. */
export function readScriptText(start: usize, end: usize): void {
  if (has(Attribute.Src)) return;
  const type = hasValue(Attribute.Type) ? keywordsOf(Attribute.Type) : IS_SCRIPT;
  if (type & (IS_SCRIPT | IS_IMPORT_MAP)) addReference(type & IS_SCRIPT ? SCRIPT_TEXT : IMPORT_MAP, start, end);
}

export function readSvgElement(role: Role): void {
  const href = has(Attribute.Href) ? Attribute.Href : Attribute.XlinkHref;
  if (role === Role.Anchor) readAnchor(href);
  else if (role === Role.Image || role === Role.Use || role === Role.Script) refer(ASSET, href);
}

export function readHtmlElement(role: Role, inContent: bool): void {
  switch (role) {
    case Role.Anchor:
      readAnchor(Attribute.Href);
      break;
    case Role.Area:
      refer(LINK, Attribute.Href, keywordsOf(Attribute.Rel) & NOFOLLOW);
      break;
    case Role.Frame:
      if (hasValue(Attribute.Src)) refer(LINK, Attribute.Src);
      break;
    case Role.Link:
      readLink();
      break;
    case Role.Base:
      if (has(Attribute.Href)) noteFirst(BASE, startOf(Attribute.Href), endOf(Attribute.Href));
      break;
    case Role.Meta:
      readMeta();
      break;
    case Role.Script:
      if (hasValue(Attribute.Type) && !(keywordsOf(Attribute.Type) & IS_SCRIPT)) break;
      count(SCRIPTS);
      refer(ASSET, Attribute.Src);
      break;
    case Role.Image:
    case Role.Video:
      refer(ASSET, Attribute.Src);
      refer(SRCSET, Attribute.Srcset);
      refer(ASSET, Attribute.Poster);
      refer(LAZY_ASSET, Attribute.LazySrc);
      refer(SRCSET, Attribute.LazySrcset);
      if (inContent) readPicture();
      break;
    case Role.Input:
      if (keywordsOf(Attribute.Type) & IS_PASSWORD) count(PASSWORD_FIELDS);
      refer(ASSET, Attribute.Src);
      break;
    case Role.Media:
      refer(ASSET, Attribute.Src);
      break;
    case Role.Object:
      refer(ASSET, Attribute.Data);
      break;
  }
}

function readLink(): void {
  if (!has(Attribute.Href)) return;
  const rel = keywordsOf(Attribute.Rel);
  if (rel & REL_CANONICAL) noteFirst(CANONICAL, startOf(Attribute.Href), endOf(Attribute.Href));
  // An "alternate stylesheet" is not a page.
  if (rel & REL_ASSET) {
    refer(ASSET, Attribute.Href);
    refer(SRCSET, Attribute.Srcset);
  } else if (rel & REL_PAGE) {
    refer(LINK, Attribute.Href, rel & NOFOLLOW);
  }
}

function readMeta(): void {
  if (keywordsOf(Attribute.HttpEquiv) & IS_REFRESH) refer(REFRESH, Attribute.Content);
  const forbidden = has(Attribute.Name) ? keywordsOf(Attribute.Content) & (NOFOLLOW | NOINDEX) : 0;
  if (forbidden) refer(ROBOTS, Attribute.Name, forbidden);
}

/** A counting pixel has a new address on every page, and a lazy picture has the same stand-in. */
function readPicture(): void {
  if (keywordsOf(Attribute.Width) & IS_TINY) return;
  const source = hasValue(Attribute.LazySrc) ? Attribute.LazySrc : hasValue(Attribute.Src) ? Attribute.Src : Attribute.Srcset;
  if (hasValue(source)) printPicture(startOf(source), endOf(source));
}
