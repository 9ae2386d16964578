// What scanning a document and listing its anchors have in common: reading the headers.
import { Base } from '../url/base.ts';
import { IS_XML } from './assembly/protocol.ts';
import { refreshTarget } from './directives.ts';
import { documentKind } from './kinds.ts';
import { HrefResolver } from './links.ts';

export interface Response {
  /** As `resolveUrl` gives it. */
  url: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body: Buffer;
}

/** The scanner's options for this body, or null if a browser would not show it as a page. */
export function htmlDialect(body: Buffer, mediaType: string | null): number | null {
  const kind = documentKind(mediaType, body);
  if (!kind?.isHtml) return null;
  return kind.name === 'xhtml' ? IS_XML : 0;
}

/** Where the Refresh header leads. A `<base>` has no say in that. */
export function headerRefresh({ url, headers }: Response): string | null {
  const href = refreshTarget(headers.refresh);
  return href === null ? null : new HrefResolver(new Base(url, 'utf-8')).resolve(href);
}
