// The pool's usual work: something made of each page's content.
import type { StoredPage } from '../../store/reader.ts';
import type { Content, ContentSource, Corpus } from '../corpus.ts';
import { inParallel, type Result } from './pool.ts';
import { type Range, reported, shareOfRange } from './progress.ts';
import type { Step } from './runner.ts';

export interface PageWork<Job, Value> {
  /** What the progress display calls it. */
  activity: string;
  /** The versions among which the pages lie. */
  range: Range;
  /** Plain data, so that any thread can be told of it. */
  job: Job;
  stepFor(source: ContentSource, job: Job): Step<StoredPage, Value> | Promise<Step<StoredPage, Value>>;
  /** The file in dist/ that hands `stepFor` to `serveStep`. */
  workerFile: string;
  /** The cost of a page, as a share of what its Markdown would cost. At 0 the page is passed on unread. */
  effort(page: StoredPage): number;
  /** Leaves the main thread to other work. */
  aside?: boolean;
}

/** What any page costs, in bytes of HTML that take as long. */
const PAGE_WEIGHT = 8000;
const LOOKUPS_AT_ONCE = 500;

/** The effort of work that builds no tree. */
export const LIGHT_EFFORT = 0.25;

/** `bytes` counts a body as it was sent. One that the archive could not compress came compressed, to about a quarter. */
function likelySize({ bytes, record }: StoredPage): number {
  const cameCompressed = record?.file.endsWith('.gz') && record.length > (bytes ?? 0);
  return (bytes ?? 0) * (cameCompressed ? 4 : 1);
}

/** One result for each page, in order. */
export function workOnPages<Job, Value>(
  corpus: Corpus,
  pages: AsyncIterable<StoredPage[]>,
  { activity, range, job, stepFor, workerFile, effort, aside }: PageWork<Job, Value>,
): AsyncGenerator<Result<StoredPage, Value>[]> {
  const results = inParallel(pages, {
    start: async () => stepFor(corpus, job),
    worker: { file: workerFile, data: { archive: corpus.archive, job } },
    aside,
    weightOf: (page) => (page.record === null ? 0 : effort(page) * (PAGE_WEIGHT + likelySize(page))),
  });
  const shareOf = shareOfRange(range);
  return reported(results, activity, ({ item }) => shareOf(item), corpus.progress);
}

/** A step that needs nothing but the page's content. */
export function contentStep<Value>(source: ContentSource, make: (page: StoredPage, content: Content) => Value): Step<StoredPage, Value> {
  return {
    async prepare(page) {
      const content = await source.content(page);
      if (!content) throw new Error('it has no response');
      return () => make(page, content);
    },
  };
}

/** The newest versions of these URLs. */
export async function* newestOf({ store }: Corpus, urls: string[]): AsyncGenerator<StoredPage[]> {
  for (let at = 0; at < urls.length; at += LOOKUPS_AT_ONCE) {
    yield (await store.lookup(urls.slice(at, at + LOOKUPS_AT_ONCE))).flatMap((status) => status?.page ?? []);
  }
}
