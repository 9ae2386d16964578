// Which responses are documents, and how each kind is read. Every view asks this table, so they all agree on what a crawl holds.
import { opening } from './media-type.ts';

export interface DocumentKind {
  name: 'html' | 'xhtml' | 'markdown' | 'text';
  mediaTypes: string[];
  /** Types that it shares with what is no document, and how its body is told from those. */
  shared?: { mediaTypes: string[]; recognises(body: Uint8Array): boolean };
  /** Of a saved file. */
  extensions: string[];
  /** It is a tree of elements, and so has links, metadata and records besides its text. */
  isHtml: boolean;
}

const XHTML_ROOT = /<html\s[^<>]*xmlns\s*=\s*["']http:\/\/www\.w3\.org\/1999\/xhtml["']/;

/** A new kind needs a row here, and a reader in `PageView`. */
const KINDS: DocumentKind[] = [
  { name: 'html', mediaTypes: ['text/html'], extensions: ['.html', '.htm'], isHtml: true },
  {
    name: 'xhtml',
    mediaTypes: ['application/xhtml+xml'],
    shared: { mediaTypes: ['application/xml', 'text/xml'], recognises: (body) => XHTML_ROOT.test(opening(body, 1024)) },
    extensions: ['.xhtml'],
    isHtml: true,
  },
  { name: 'markdown', mediaTypes: ['text/markdown', 'text/x-markdown'], extensions: ['.md', '.markdown'], isHtml: false },
  { name: 'text', mediaTypes: ['text/plain'], extensions: ['.txt'], isHtml: false },
];

const BY_TYPE = new Map<string | null, DocumentKind>(
  KINDS.flatMap((kind) => [...kind.mediaTypes, ...(kind.shared?.mediaTypes ?? [])].map((type) => [type, kind] as const)),
);

/** What a response of this type may be. It spares reading the bodies that cannot be documents; `documentKind` has the last word. */
export function possibleKind(mediaType: string | null): DocumentKind | null {
  return BY_TYPE.get(mediaType) ?? null;
}

/** Whether the type alone does not say if the response is a document. */
export function dependsOnBody(mediaType: string | null): boolean {
  return possibleKind(mediaType)?.shared?.mediaTypes.includes(mediaType ?? '') ?? false;
}

/** Null for a response that is no document. The body is already unpacked. */
export function documentKind(mediaType: string | null, body: Uint8Array): DocumentKind | null {
  const kind = possibleKind(mediaType);
  return dependsOnBody(mediaType) && !kind?.shared?.recognises(body) ? null : kind;
}

export function mayBeHtml(mediaType: string | null): boolean {
  return possibleKind(mediaType)?.isHtml ?? false;
}

/** The kind that a saved file's name suggests. */
export function kindOfFile(name: string): DocumentKind | null {
  const plain = name.toLowerCase().replace(/\.gz$/, '');
  return KINDS.find(({ extensions }) => extensions.some((extension) => plain.endsWith(extension))) ?? null;
}
