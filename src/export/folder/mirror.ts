// Rewrites the links in HTML, CSS and modules in place, so that all else stays as the site wrote it.
import type { Content } from '../../corpus/corpus.ts';
import { isLazyAddress } from '../../scan/asset-urls.ts';
import { decodeAs, detectEncoding } from '../../scan/charset.ts';
import { findCssUrls } from '../../scan/css.ts';
import { documentKind } from '../../scan/kinds.ts';
import { findImportMapUrls, findScriptUrls, isScript } from '../../scan/modules.ts';
import type { UrlSpan } from '../../scan/span.ts';
import { findSrcsetUrls } from '../../scan/srcset.ts';
import type { StoredPage } from '../../store/reader.ts';
import { Base, withoutFragment } from '../../url/base.ts';
import { resolveUrl } from '../../url/parse.ts';
import { hasRoute, withoutRoute } from '../../url/route.ts';
import type { LocalLink } from './files.ts';
import { type Attribute, type Tag, tagsOf } from './tags.ts';

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Gives what to write in place of a URL, or null to leave it. */
type Relink = (written: string) => string | null;

const URL_ATTRIBUTES = new Set(['href', 'src', 'poster', 'background', 'action', 'formaction', 'xlink:href', 'data-src']);
const LAZY_ATTRIBUTES = new Set(['data-lazy-src', 'data-bg', 'data-background', 'data-lazy', 'data-poster']);
const SRCSET_ATTRIBUTES = new Set(['srcset', 'imagesrcset', 'data-srcset', 'data-lazy-srcset']);
/** A browser would refuse a local file that has these: a style sheet no longer matches its hash, and a file has no origin. */
const GUARDS = new Set(['integrity', 'crossorigin']);
const REFRESH = /^(\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?['"]?)([^'"]+)/i;

function edited(text: string, edits: Edit[]): string {
  let result = '';
  let at = 0;
  for (const edit of edits) {
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

/** What the mirror lacks is linked to on the web. */
function relinker(base: Base, localLink: LocalLink, hasRoutes = false): Relink {
  const staysHere = hasRoutes ? /^\s*(#(?!\/|!.)|$)/ : /^\s*(#|$)/;
  return (written) => {
    const url = staysHere.test(written) ? null : base.resolve(withoutFragment(written));
    if (url === null) return null;
    const whole = url + (/#.*/s.exec(written)?.[0].trim() ?? '');
    return localLink(whole) ?? whole;
  };
}

function relinkSpans(text: string, spans: UrlSpan[], relink: Relink): string {
  const escaped = (char: string): string => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const edits = spans.flatMap(({ url, start, end }) => {
    const link = relink(url);
    return link === null ? [] : [{ start, end, text: link.replace(/[\0- "'()<>\\]/g, escaped) }];
  });
  return edited(text, edits);
}

const relinkCss = (css: string, relink: Relink): string => relinkSpans(css, findCssUrls(css), relink);
/** A specifier that does not begin with a dot would be a bare name. */
const asSpecifier =
  (relink: Relink): Relink =>
  (written) =>
    relink(written)?.replace(/^(?!\.\.?\/|https?:)/, './') ?? null;
const relinkScript = (source: string, relink: Relink): string => relinkSpans(source, findScriptUrls(source), asSpecifier(relink));
const attributeOf = (tag: Tag, name: string): string | undefined => tag.attributes.find((attribute) => attribute.name === name)?.value;

/** The attribute's new value, or null if it must go. */
function rewrittenValue(tag: Tag, { name, value }: Attribute, relink: Relink): string | null {
  if (GUARDS.has(name) || (tag.name === 'base' && name === 'href')) return null;
  if (URL_ATTRIBUTES.has(name) || (tag.name === 'object' && name === 'data')) return relink(value) ?? value;
  const isLazy = LAZY_ATTRIBUTES.has(name) || (name === 'data-original' && tag.name === 'img');
  if (isLazy) return isLazyAddress(value) ? (relink(value) ?? value) : relinkCss(value, relink);
  if (SRCSET_ATTRIBUTES.has(name)) return relinkSpans(value, findSrcsetUrls(value), relink);
  if (name === 'style') return relinkCss(value, relink);
  if (name !== 'content' || attributeOf(tag, 'http-equiv')?.toLowerCase() !== 'refresh') return value;
  return value.replace(REFRESH, (_, before: string, url: string) => before + (relink(url) ?? url));
}

/** The text of a style or a script. */
function rewrittenText(tag: Tag, text: string, relink: Relink): string {
  if (tag.name === 'style') return relinkCss(text, relink);
  const type = attributeOf(tag, 'type')?.trim().toLowerCase() || 'module';
  if (type === 'importmap') return relinkSpans(text, findImportMapUrls(text), asSpecifier(relink));
  return type === 'module' || isScript(type) ? relinkScript(text, relink) : text;
}

/** Its router would look for the view after the hash of the file's address, and draw another over the one that was stored. */
function isRoutedApp({ url, rendered }: StoredPage, tags: Tag[]): boolean {
  return rendered !== null && (hasRoute(url) || tags.some((tag) => tag.name === 'a' && /^#!?\/./.test(attributeOf(tag, 'href') ?? '')));
}

/** The file is always in UTF-8, and a policy written for the site's origin would block the local files. */
function isObsolete(tag: Tag): boolean {
  if (tag.name !== 'meta') return false;
  return attributeOf(tag, 'charset') !== undefined || /^content-(type|security-policy)$/i.test(attributeOf(tag, 'http-equiv') ?? '');
}

function mirrorHtml(html: string, page: StoredPage, encoding: string, localLink: LocalLink): string {
  const url = withoutRoute(page.url);
  const tags = tagsOf(html);
  const isStill = isRoutedApp(page, tags);
  const [base] = tags.flatMap((tag) => (tag.name === 'base' ? (attributeOf(tag, 'href') ?? []) : []));
  const baseUrl = (base && resolveUrl(base, url)) || url;
  const [local, remote] = [localLink, () => null].map((link) => relinker(new Base(baseUrl, encoding), link, isStill));
  const first = tags.find(({ name }) => name !== 'html');
  const declaredAt = first?.name === 'head' ? first.end : (first?.start ?? 0);
  const edits: Edit[] = [];

  for (const tag of tags) {
    if (isStill && tag.name === 'script' && !/json/i.test(attributeOf(tag, 'type') ?? '')) {
      edits.push({ start: tag.start, end: tag.textEnd, text: '<script>' });
      continue;
    }
    const relink = tag.name === 'link' && attributeOf(tag, 'rel')?.toLowerCase() === 'canonical' ? remote : local;
    if (isObsolete(tag)) edits.push({ start: tag.start, end: tag.end, text: '' });
    for (const attribute of isObsolete(tag) ? [] : tag.attributes) {
      const value = rewrittenValue(tag, attribute, relink);
      if (value === attribute.value) continue;
      const escaped = value?.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;');
      edits.push({ start: attribute.start, end: attribute.end, text: value === null ? '' : `${attribute.name}="${escaped}"` });
    }
    if (tag.name !== 'style' && tag.name !== 'script') continue;
    edits.push({ start: tag.end, end: tag.textEnd, text: rewrittenText(tag, html.slice(tag.end, tag.textEnd), relink) });
  }
  edits.push({ start: declaredAt, end: declaredAt, text: '<meta charset="utf-8"/>' });
  edits.sort((a, b) => a.start - b.start || a.end - b.end);
  return edited(html, edits).replace(/^(<\?xml[^>]*encoding=["'])[\w-]+/, '$1utf-8');
}

/** Latin-1 keeps every byte as it is, whatever the script's encoding. */
function mirrorScript(url: string, body: Buffer, localLink: LocalLink): Buffer {
  const relink = relinker(new Base(url, 'utf-8'), localLink);
  const relinkBytes: Relink = (written) => relink(Buffer.from(written, 'latin1').toString());
  return Buffer.from(relinkScript(body.toString('latin1'), relinkBytes), 'latin1');
}

export function mirrorFile(page: StoredPage, { headers, body }: Content, localLink: LocalLink): string | Buffer {
  const { url, contentType } = page;
  if (isScript(contentType)) return mirrorScript(url, body, localLink);
  if (contentType !== 'text/css' && !documentKind(contentType, body)?.isHtml) return body;
  const encoding = detectEncoding(body, headers['content-type']);
  const text = decodeAs(body, encoding);
  if (contentType !== 'text/css') return mirrorHtml(text, page, encoding, localLink);
  return relinkCss(text.replace(/^@charset "[^"]*"/, '@charset "utf-8"'), relinker(new Base(url, 'utf-8'), localLink));
}
