// A PDF as HTML. PDF.js gives the text with its places, and the other files here find the structure in those.
import path from 'node:path';
import { escapeUTF8 } from 'entities/escape';
import { getDocumentProxy } from 'unpdf';
import { builtFile } from '../../../base/built.ts';
import type { PageMeta } from '../../meta/index.ts';
import { type Conversion, type DocumentFault, property, statedTitle, unread } from '../conversion.ts';
import { Blocks } from './blocks.ts';
import { type Bookmark, Headings, largestText } from './headings.ts';
import { bodyTypeOf, type Line, linesOf, type Pdf } from './lines.ts';
import { withoutRunningHeads } from './running-heads.ts';

type OutlineItem = Awaited<ReturnType<Pdf['getOutline']>>[number];

/** Books leave fewer of their pages blank than this. */
const MOST_BLANK = 0.25;
const MOST_UNNAMED_LETTERS = 0.3;
const UNNAMED_LETTER = /[\p{Cc}\p{Co}\ufffd]/gu;
/** A whole file says `%%EOF` within this many bytes of its end. */
const TAIL = 4096;

function openPdf(body: Buffer): Promise<Pdf> {
  const cMapUrl = `${path.dirname(builtFile('cmaps/LICENSE'))}/`;
  // Its warnings would go to standard output, among the rows.
  const options = { verbosity: 0, cMapUrl, cMapPacked: true, standardFontDataUrl: undefined, disableFontFace: true };
  return getDocumentProxy(new Uint8Array(body.buffer, body.byteOffset, body.length), options);
}

/** Null for a page that cannot be read. */
async function readPage(pdf: Pdf, number: number): Promise<Line[] | null> {
  try {
    const page = await pdf.getPage(number);
    const content = await page.getTextContent();
    page.cleanup();
    return linesOf(content, number);
  } catch {
    return null;
  }
}

async function pageOf(pdf: Pdf, { dest }: OutlineItem): Promise<number> {
  const [target] = (typeof dest === 'string' ? await pdf.getDestination(dest) : dest) ?? [];
  return 1 + (typeof target === 'number' ? target : await pdf.getPageIndex(target));
}

async function bookmarksIn(pdf: Pdf, items: OutlineItem[], depth = 0): Promise<Bookmark[]> {
  const bookmarks: Bookmark[][] = [];
  for (const item of items) {
    const page = await pageOf(pdf, item).catch(() => null);
    if (page !== null) bookmarks.push([{ title: item.title, depth, page }]);
    bookmarks.push(await bookmarksIn(pdf, item.items, depth + 1));
  }
  return bookmarks.flat();
}

async function metaOf(pdf: Pdf, firstPage: Line[]): Promise<PageMeta> {
  const { info, metadata } = await pdf.getMetadata();
  const stated = info as Record<string, unknown>;
  return {
    headline: statedTitle(stated.Title) ?? statedTitle(metadata?.get('dc:title')) ?? property(largestText(firstPage)),
    author: property(stated.Author),
    date: /^(?:D:)?(\d{4})(\d\d)(\d\d)/.exec(String(stated.CreationDate))?.slice(1).join('-') ?? null,
    language: property(stated.Language),
    description: property(stated.Subject),
  };
}

function isGarbled(lines: Line[]): boolean {
  const text = lines.map((line) => line.text).join('');
  return text.replace(UNNAMED_LETTER, '').length < (1 - MOST_UNNAMED_LETTERS) * text.length;
}

function faultOf(pages: (Line[] | null)[], isWhole: boolean): DocumentFault | null {
  if (!isWhole) return 'cut';
  if (pages.includes(null)) return pages.some((lines) => lines?.length) ? 'partial' : 'damaged';
  const blank = pages.filter((lines) => lines?.length === 0).length;
  if (blank === pages.length) return 'scan';
  return blank > MOST_BLANK * pages.length ? 'partScan' : null;
}

async function convert(pdf: Pdf, metaOnly: boolean, isWhole: boolean): Promise<Conversion> {
  const read = [await readPage(pdf, 1)];
  const meta = await metaOf(pdf, read[0] && !isGarbled(read[0]) ? read[0] : []);
  if (metaOnly) return unread(null, meta);
  while (read.length < pdf.numPages) read.push(await readPage(pdf, read.length + 1));

  const drawn = read.map((lines) => lines ?? []);
  const body = bodyTypeOf(drawn.flat());
  const pages = withoutRunningHeads(drawn, body.size);
  const lines = pages.flat();
  // A scanner may stamp each page with its name or a number.
  const fault = faultOf(
    read.map((own, i) => own && pages[i]),
    isWhole,
  );
  if (lines.length === 0) return unread(fault, meta);
  if (isGarbled(lines)) return unread('fonts', meta);

  const bookmarks = await bookmarksIn(pdf, (await pdf.getOutline().catch(() => null)) ?? []);
  const headings = new Headings(pages, body, meta.headline, bookmarks);
  const title = meta.headline === null || headings.hasTitle ? '' : `<h1>${escapeUTF8(meta.headline)}</h1>`;
  return { html: title + new Blocks(lines, body, headings).html(), meta, fault };
}

export async function convertPdf(body: Buffer, metaOnly: boolean): Promise<Conversion> {
  const isWhole = body.subarray(-TAIL).includes('%%EOF');
  const isPdf = body.subarray(0, 1024).includes('%PDF-');
  let pdf: Pdf;
  try {
    pdf = await openPdf(body);
  } catch (error) {
    if (error instanceof Error && error.name === 'PasswordException') return unread('encrypted');
    return unread(isPdf && !isWhole ? 'cut' : 'damaged');
  }
  return convert(pdf, metaOnly, isWhole).finally(() => pdf.destroy());
}
