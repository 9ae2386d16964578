// What scanning a document and listing its anchors have in common: reading the headers.
import { Base } from '../url/base.ts';
import { IS_XML } from './assembly/protocol.ts';
import { refreshTarget } from './directives.ts';
import { HrefResolver } from './links.ts';
import { isHtmlType, isXmlType, opening } from './media-type.ts';

export interface Response {
  /** As `resolveUrl` gives it. */
  url: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body: Buffer;
}

const XHTML_ROOT = /<html\s[^<>]*xmlns\s*=\s*["']http:\/\/www\.w3\.org\/1999\/xhtml["']/;

/** The scanner's options for this body, or null if a browser would not show it as a page. */
export function htmlDialect(body: Buffer, mediaType: string | null): number | null {
  if (isHtmlType(mediaType)) return isXmlType(mediaType) ? IS_XML : 0;
  const plainXml = mediaType === 'text/xml' || mediaType === 'application/xml';
  return plainXml && XHTML_ROOT.test(opening(body, 1024)) ? IS_XML : null;
}

/** Where the Refresh header leads. A `<base>` has no say in that. */
export function headerRefresh({ url, headers }: Response): string | null {
  const href = refreshTarget(headers.refresh);
  return href === null ? null : new HrefResolver(new Base(url, 'utf-8')).resolve(href);
}
