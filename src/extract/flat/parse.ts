import { isUtf8 } from 'node:buffer';
import { decodeAs, detectEncoding, readsAsUtf8 } from '../../scan/charset.ts';
import { buildTree } from './builder.ts';
import { composedSource } from './compose.ts';
import type { FlatDocument } from './document.ts';

/** A page's markup, already decoded, as a flat document. */
export function parseMarkup(markup: string, isXml = false): FlatDocument {
  return parseUtf8(Buffer.from(markup), isXml);
}

export function parseBody(body: Buffer, contentType: string | undefined, isXml: boolean): FlatDocument {
  const encoding = detectEncoding(body, contentType);
  const isReady = readsAsUtf8(body, encoding) && isUtf8(body);
  const utf8 = isReady ? body : Buffer.from(decodeAs(body, encoding));
  const hasByteOrderMark = utf8[0] === 0xef && utf8[1] === 0xbb && utf8[2] === 0xbf;
  return parseUtf8(hasByteOrderMark ? utf8.subarray(3) : utf8, isXml);
}

function parseUtf8(utf8: Buffer, isXml: boolean): FlatDocument {
  const document = buildTree(utf8, isXml);
  const composed = composedSource(document);
  return composed ? buildTree(composed, isXml) : document;
}
