// What each kind of export makes of one page's content. A job is plain data, so that any thread can be told to do it.
import type { Content } from '../corpus/corpus.ts';
import type { SiteTemplate } from '../extract/content/template.ts';
import type { SchemaJson } from '../extract/schema/index.ts';
import type { StoredPage } from '../store/reader.ts';
import type { ContentField, Row } from './fields.ts';

export type Job =
  | { what: 'pages'; fields: ContentField[] }
  | { what: 'links' }
  | { what: 'records'; schema: SchemaJson }
  | { what: 'markdown' | 'mirror'; out: string; catalogue: string };

export interface Step {
  /** Synchronous, so that a deadline can stop it. */
  rowsOf(page: StoredPage, content: Content, template?: SiteTemplate): Row[];
  close?(): void;
}

export function needsTemplates(job: Job): boolean {
  return job.what === 'markdown' || (job.what === 'pages' && job.fields.some((field) => field === 'text' || field === 'markdown'));
}

async function fieldsStep(fields: ContentField[]): Promise<Step> {
  const { PageView } = await import('../extract/page-view.ts');
  return {
    rowsOf({ url }, content, template) {
      const view = new PageView({ ...content, url }, template);
      const isProse = view.mediaType === 'text/plain' || view.mediaType === 'text/markdown';
      const read = (field: ContentField): unknown => {
        if (field === 'headers') return content.headers;
        return view.isHtml || (isProse && (field === 'text' || field === 'markdown')) ? view[field]() : null;
      };
      return [Object.fromEntries(fields.map((field) => [field, read(field)]))];
    },
  };
}

async function linksStep(): Promise<Step> {
  const { scanAnchors } = await import('../scan/anchors.ts');
  return { rowsOf: ({ url }, content) => scanAnchors({ ...content, url }).map((anchor) => ({ from: url, ...anchor })) };
}

async function recordsStep(json: SchemaJson): Promise<Step> {
  const { PageView } = await import('../extract/page-view.ts');
  const schema = (await import('../extract/schema/index.ts')).compileSchema(json);
  return { rowsOf: ({ url }, content) => schema.apply(new PageView({ ...content, url }).document(), url) };
}

async function fileStep({ what, out, catalogue }: Extract<Job, { out: string }>): Promise<Step> {
  const render = what === 'mirror' ? (await import('./folder/mirror.ts')).mirrorFile : (await import('./folder/markdown.ts')).markdownFile;
  const files = new (await import('./folder/files.ts')).Files(out, catalogue);
  return {
    rowsOf: (page, content, template) => [files.write(page, (localLink) => render(page, content, localLink, template))],
    close: () => files.close(),
  };
}

export function stepFor(job: Job): Promise<Step> {
  if (job.what === 'pages') return fieldsStep(job.fields);
  if (job.what === 'links') return linksStep();
  return job.what === 'records' ? recordsStep(job.schema) : fileStep(job);
}
