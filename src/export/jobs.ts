// What each kind of export makes of one page's content. A job is plain data, so that any thread can be told to do it.

import { openArchive } from '../archive/open.ts';
import { readHeaders } from '../corpus/content.ts';
import type { ContentSource } from '../corpus/corpus.ts';
import { contentStep } from '../corpus/work/pages.ts';
import type { Step } from '../corpus/work/runner.ts';
import type { Evidence } from '../extract/business/index.ts';
import type { ContentChoice } from '../extract/content/choice.ts';
import type { PageView } from '../extract/page-view.ts';
import type { ProductRow } from '../extract/product/table.ts';
import type { SchemaJson } from '../extract/schema/index.ts';
import type { Samples } from '../extract/templates.ts';
import { mayBeJson } from '../scan/json-types.ts';
import { type DocumentKind, possibleKind, possibleKindOf } from '../scan/kinds.ts';
import type { StoredPage } from '../store/reader.ts';
import { type ContentField, isProseField, type Row } from './fields.ts';
import type { Draft } from './folder/markdown-draft.ts';
import { type Shortfall, shortfallOfPage } from './shortfalls.ts';

/** How a page's main content is found: by the user's choice, and without what repeats across the sample of its site. */
export interface Prose {
  choice: ContentChoice;
  samples?: Samples;
}

export type Job =
  | { what: 'pages'; fields: ContentField[]; prose: Prose }
  | { what: 'links' }
  | { what: 'products' }
  | { what: 'businesses' }
  | { what: 'records'; schema: SchemaJson }
  | { what: 'chunks'; size: number; prose: Prose }
  | { what: 'drafts'; prose: Prose }
  | { what: 'mirror'; out: string; catalogue: string };

/** What each job gives for a page. Null is for one that turns out to be no document of a kind that the job can use. */
export interface Products {
  pages: { row: Row; shortfall: Shortfall | null };
  links: Row[];
  products: ProductRow[];
  businesses: Evidence | null;
  records: Row[] | null;
  chunks: { rows: Row[]; shortfall: Shortfall | null } | null;
  drafts: Draft | null;
  mirror: { written: boolean };
}

type PageStep<What extends Job['what']> = Step<StoredPage, Products[What]>;

function hasField({ isHtml, isConverted }: DocumentKind, field: ContentField): boolean {
  return isHtml ? field !== 'headers' : isProseField(field) || (field === 'meta' && isConverted === true);
}

/** Whether any of these fields can have a value that comes from this page's body. */
export function needsBody(fields: ContentField[], page: StoredPage): boolean {
  if (fields.includes('json') && mayBeJson(page.contentType)) return true;
  const kind = page.rendered ? possibleKind('text/html') : possibleKindOf(page);
  return kind !== null && fields.some((field) => hasField(kind, field));
}

async function viewStep<Value>(
  source: ContentSource,
  samples: Samples | undefined,
  make: (page: StoredPage, view: PageView, headers: Record<string, string>) => Value,
): Promise<Step<StoredPage, Value>> {
  const { viewOf } = await import('../extract/view-step.ts');
  const templates = samples && new (await import('../extract/templates.ts')).Templates({ samples: () => samples, content: source.content });
  return {
    async prepare(page) {
      const template = await templates?.for(page.url);
      return viewOf(source, page, (view, headers) => make(page, view, headers), template);
    },
  };
}

async function fieldsStep(source: ContentSource, fields: ContentField[], { choice, samples }: Prose): Promise<PageStep<'pages'>> {
  const hasProse = fields.some(isProseField);
  const whole = await viewStep(source, samples, (page, view, headers) => {
    const read = (field: ContentField): unknown => {
      if (field === 'headers') return headers;
      if (field === 'json') return view.json();
      if (isProseField(field)) return view.hasText ? view[field](choice) : null;
      return view.kind && hasField(view.kind, field) ? view[field]() : null;
    };
    const row = Object.fromEntries(fields.map((field) => [field, read(field)]));
    return { row, shortfall: hasProse ? shortfallOfPage(page, view, choice) : null };
  });
  if (!fields.includes('headers')) return whole;
  const archive = await openArchive(source.archive);
  return {
    async prepare(page) {
      if (needsBody(fields, page)) return whole.prepare(page);
      const headers = await readHeaders(archive, page);
      return () => ({ row: { headers }, shortfall: null });
    },
    close: () => archive.close(),
  };
}

async function linksStep(source: ContentSource): Promise<PageStep<'links'>> {
  const { scanAnchors } = await import('../scan/anchors.ts');
  return contentStep(source, ({ url, rendered }, { headers, body }) =>
    scanAnchors({ url, headers, body, routes: rendered !== null }).map((anchor) => ({ from: url, ...anchor })),
  );
}

async function productsStep(source: ContentSource): Promise<PageStep<'products'>> {
  const { findProductRows } = await import('../extract/product/table.ts');
  return viewStep(source, undefined, ({ url }, view) => (view.isHtml ? findProductRows(view.flat(), url) : []));
}

/** A site's first page is where its name is likeliest, whatever else it has. */
async function businessesStep(source: ContentSource): Promise<PageStep<'businesses'>> {
  const { evidenceOn, namesAlone } = await import('../extract/business/index.ts');
  return viewStep(source, undefined, ({ url, id, root }, view) =>
    view.isHtml ? (evidenceOn(view.flat(), url) ?? (root === id ? namesAlone(view.flat(), url) : null)) : null,
  );
}

async function recordsStep(source: ContentSource, json: SchemaJson): Promise<PageStep<'records'>> {
  const schema = (await import('../extract/schema/index.ts')).compileSchema(json);
  return viewStep(source, undefined, ({ url }, view) => schema.read(view, url));
}

async function chunksStep(source: ContentSource, size: number, { choice, samples }: Prose): Promise<PageStep<'chunks'>> {
  const { chunksOf } = await import('./chunks/page-chunks.ts');
  return viewStep(
    source,
    samples,
    (page, view) => view.kind && { rows: chunksOf(page, view, choice, size), shortfall: shortfallOfPage(page, view, choice) },
  );
}

async function draftsStep(source: ContentSource, { choice, samples }: Prose): Promise<PageStep<'drafts'>> {
  const { draftOf } = await import('./folder/markdown-draft.ts');
  return viewStep(source, samples, (page, view) => (view.kind ? draftOf(page, view, choice) : null));
}

export function stepFor(source: ContentSource, job: Job): Promise<PageStep<Job['what']>> {
  switch (job.what) {
    case 'pages':
      return fieldsStep(source, job.fields, job.prose);
    case 'links':
      return linksStep(source);
    case 'products':
      return productsStep(source);
    case 'businesses':
      return businessesStep(source);
    case 'records':
      return recordsStep(source, job.schema);
    case 'chunks':
      return chunksStep(source, job.size, job.prose);
    case 'drafts':
      return draftsStep(source, job.prose);
    case 'mirror':
      return import('./folder/mirror-step.ts').then(({ mirrorStep }) => mirrorStep(source, job.out, job.catalogue));
  }
}
