// Runs an export's job over its pages, in the views' pool.
import { workOnPages } from '../corpus/work/pages.ts';
import type { Result } from '../corpus/work/pool.ts';
import type { StoredPage } from '../store/reader.ts';
import { Failures } from './failures.ts';
import { type Job, type Products, type Prose, stepFor } from './jobs.ts';
import type { ExportRun } from './run.ts';

/** A site's template has no say in content that the user has chosen. */
export async function proseOf({ corpus, choice }: ExportRun): Promise<Prose> {
  if (choice.content !== undefined) return { choice };
  const { chooseSamples } = await import('../extract/templates.ts');
  return { choice, samples: await chooseSamples(corpus.store) };
}

/** A result has no value if its page failed, which is reported here, or if `effort` was 0 for it. */
export async function* workOn<Given extends Job>(
  run: ExportRun,
  pages: AsyncIterable<StoredPage[]>,
  job: Given,
  effort: (page: StoredPage) => number = () => 1,
): AsyncGenerator<Result<StoredPage, Products[Given['what']]>[]> {
  const failures = new Failures(run.warn);
  const work = { activity: 'Exporting', range: run.selection.range, job, stepFor, workerFile: 'export.worker.js', effort };
  for await (const results of workOnPages(run.corpus, pages, { ...work, aside: run.background !== undefined })) {
    run.background?.throwIfAborted();
    for (const { item, value, failure } of results) {
      // A page that needs no draft has one already, which is a success.
      if (value !== undefined || failure || job.what === 'drafts') failures.noteOutcome(item, failure);
    }
    yield results as Result<StoredPage, Products[Given['what']]>[];
  }
  failures.finish();
}
