// A request is its method, URL and body. One that is more than a GET has a tag after its key, which tells it from others to that URL.
// A tag has the form of a fragment, so no link has one, and a URL with its tag is still a URL.
import { createHash } from 'node:crypto';

const DIGITS = 24;
const TAG = /#[A-Z]+:[\da-f]{24}$/;

/** Stored crawls depend on it, so it must not change. */
export function makeTag(method: string, content: Uint8Array | string): string {
  return `#${method}:${createHash('sha256').update(content).digest('hex').slice(0, DIGITS)}`;
}

/** The tag at the end of a key or an identity, or an empty string. */
export function tagIn(text: string): string {
  return text.includes('#') ? (TAG.exec(text)?.[0] ?? '') : '';
}

export function withoutTag(text: string): string {
  return text.slice(0, text.length - tagIn(text).length);
}

/** Names one page of a crawl, which its URL alone may not. */
export function identityOf({ url, tag = '' }: { url: string; tag?: string }): string {
  return url + tag;
}
