// A folder of Markdown, in two passes. A link to an id needs the headings of the page that it leads to, so the first pass
// drafts every page, and the second completes the links.
import { inParallel } from '../../corpus/work/pool.ts';
import { reported } from '../../corpus/work/progress.ts';
import type { StoredPage } from '../../store/reader.ts';
import { toLink } from '../../url/parse.ts';
import { Failures } from '../failures.ts';
import type { ExportRun } from '../run.ts';
import { Shortfalls } from '../shortfalls.ts';
import { proseOf, workOn } from '../work.ts';
import type { Unwritten } from './catalogue.ts';
import { Drafts } from './drafts.ts';
import { Folder } from './folder.ts';
import { LAYOUTS } from './layouts.ts';
import { markdownFilesStep } from './markdown-files.ts';

/** What writing any file costs, in bytes of HTML that take as long to turn into Markdown. */
const FILE_WEIGHT = 4000;

/** Gives the number of files that now have a draft. */
async function draftPages(run: ExportRun, folder: Folder, drafts: Drafts, shortfalls: Shortfalls): Promise<number> {
  const prose = await proseOf(run);
  const sampleOf = ({ url }: StoredPage): StoredPage[] => prose.samples?.get(toLink(url).origin) ?? [];
  const basisOf = (page: StoredPage): string => (drafts.reused ? String([page, ...sampleOf(page)].map(({ id }) => id)) : '');
  const effort = (page: StoredPage): number => (drafts.find(page, basisOf(page)) ? 0 : 1);
  let count = 0;
  for await (const results of workOn(run, folder.selected(), { what: 'drafts', prose }, effort)) {
    for (const { item: page, value } of results) {
      const draft = value ? drafts.add(page, basisOf(page), value) : drafts.find(page, basisOf(page));
      const name = draft && folder.nameFor(page);
      if (!name) continue;
      folder.catalogue.describe(name, draft.sections, draft);
      shortfalls.note(page.url, draft.shortfall);
      count++;
    }
  }
  return count;
}

async function writeFiles(run: ExportRun, folder: Folder, drafts: Drafts, count: number): Promise<void> {
  const job = { out: folder.out, catalogue: folder.catalogue.file, spool: drafts.spool.file };
  const written = inParallel(folder.catalogue.unwritten(), {
    start: async () => markdownFilesStep(job),
    worker: { file: 'markdown-files.worker.js', data: { archive: run.corpus.archive, job } },
    weightOf: ({ length }: Unwritten) => FILE_WEIGHT + length,
  });
  const failures = new Failures(run.warn);
  for await (const results of reported(written, 'Writing files', (_, done) => done / (count + 1), run.corpus.progress)) {
    run.background?.throwIfAborted();
    for (const { item, value, failure } of results) {
      failures.noteOutcome({ url: item.name }, failure);
      if (value) folder.count(value.written);
    }
  }
  failures.finish();
}

/** Gives its lines for the summary. */
export async function fillWithMarkdown(run: ExportRun, folder: Folder, drafts: Drafts): Promise<string[]> {
  const shortfalls = new Shortfalls(run.choice);
  const count = await draftPages(run, folder, drafts, shortfalls);
  await folder.settleNames();
  await writeFiles(run, folder, drafts, count);
  return shortfalls.summary();
}

/** `drafts` may hold those of an earlier export of the same crawl, with the same choice of content. */
export function exportMarkdown(run: ExportRun, out: string, drafts?: Drafts): Promise<number> {
  if (!drafts) return Drafts.lend({ reused: false }, (own) => exportMarkdown(run, out, own));
  return Folder.update(run, LAYOUTS.markdown, out, (folder) => fillWithMarkdown(run, folder, drafts));
}
