// Which responses are documents, and how each kind is read. Every view asks this table, so they all agree on what a crawl holds.
import { asBuffer, opening } from './media-type.ts';

export interface DocumentKind {
  name: 'html' | 'xhtml' | 'markdown' | 'text' | 'pdf' | 'docx';
  mediaTypes: string[];
  /** Types that it shares with what is no document, and how its body is told from those. */
  shared?: { mediaTypes: string[]; recognises(body: Uint8Array): boolean };
  /** Of a saved file. */
  extensions: string[];
  /** It is a tree of elements, and so has links, metadata and records besides its text. */
  isHtml: boolean;
  /** Its bytes are no text. A thread converts it, and only that gives its title and its metadata. */
  isConverted?: true;
}

/** In bytes. A larger file is not converted. */
export const LARGEST_CONVERTED: number = 64 * 2 ** 20;

const XHTML_ROOT = /<html\s[^<>]*xmlns\s*=\s*["']http:\/\/www\.w3\.org\/1999\/xhtml["']/;
/** What servers call a file that is to be saved, whatever it is. */
const DOWNLOADS = ['application/octet-stream', 'binary/octet-stream', 'application/download', 'application/force-download'];
/** A ZIP file lists its members at its end. */
const ZIP_LIST_BYTES = 2 ** 18;

const isWordFile = (body: Uint8Array): boolean =>
  opening(body, 4) === 'PK\x03\x04' && asBuffer(body).subarray(-ZIP_LIST_BYTES).includes('word/document');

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
  {
    name: 'pdf',
    mediaTypes: ['application/pdf', 'application/x-pdf'],
    shared: { mediaTypes: DOWNLOADS, recognises: (body) => /^\s*%PDF-/.test(opening(body, 64)) },
    extensions: ['.pdf'],
    isHtml: false,
    isConverted: true,
  },
  {
    name: 'docx',
    mediaTypes: ['application/vnd.openxmlformats-officedocument.wordprocessingml.document'],
    shared: { mediaTypes: [...DOWNLOADS, 'application/zip', 'application/msword'], recognises: isWordFile },
    extensions: ['.docx'],
    isHtml: false,
    isConverted: true,
  },
];

/** The kinds that share a type are alike in `isHtml` and `isConverted`. */
const BY_TYPE = new Map<string | null, DocumentKind[]>();
for (const kind of KINDS) {
  for (const type of [...kind.mediaTypes, ...(kind.shared?.mediaTypes ?? [])]) BY_TYPE.set(type, [...(BY_TYPE.get(type) ?? []), kind]);
}

/** What a response of this type may be. It spares reading the bodies that cannot be documents; `documentKind` has the last word. */
export function possibleKind(mediaType: string | null): DocumentKind | null {
  return BY_TYPE.get(mediaType)?.[0] ?? null;
}

/** Whether the type alone does not say if the response is a document. */
export function dependsOnBody(mediaType: string | null): boolean {
  return possibleKind(mediaType)?.shared?.mediaTypes.includes(mediaType ?? '') ?? false;
}

/** The same as `possibleKind`, for a stored page. A download that is too large to convert is not opened to see what it is. */
export function possibleKindOf({ contentType, bytes }: { contentType: string | null; bytes: number | null }): DocumentKind | null {
  const kind = possibleKind(contentType);
  return kind?.isConverted && (bytes ?? 0) > LARGEST_CONVERTED && dependsOnBody(contentType) ? null : kind;
}

/** Null for a response that is no document. The body is already unpacked. */
export function documentKind(mediaType: string | null, body: Uint8Array): DocumentKind | null {
  if (!dependsOnBody(mediaType)) return possibleKind(mediaType);
  return BY_TYPE.get(mediaType)?.find(({ shared }) => shared?.recognises(body)) ?? null;
}

export function mayBeHtml(mediaType: string | null): boolean {
  return possibleKind(mediaType)?.isHtml ?? false;
}

/** The kind that a saved file's name suggests. */
export function kindOfFile(name: string): DocumentKind | null {
  const plain = name.toLowerCase().replace(/\.gz$/, '');
  return KINDS.find(({ extensions }) => extensions.some((extension) => plain.endsWith(extension))) ?? null;
}
