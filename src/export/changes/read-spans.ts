// Runs an export's job on both ends of each span.
import { plural } from '../../base/units.ts';
import { isFailure } from '../../store/change.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { Job, Products } from '../jobs.ts';
import type { ExportRun } from '../run.ts';
import { isSuccess } from '../selection.ts';
import { workOn } from '../work.ts';
import type { PageSpans } from './spans.ts';

/** A page with what a job made of the two ends of its content's span. `content` is null where either could not be read. */
type Read<Value> = PageSpans & { old?: Value; current?: Value };

export async function* readSpans<Given extends Job>(
  run: ExportRun,
  spans: AsyncIterable<PageSpans[]>,
  job: Given,
  isRead: (version: StoredPage) => boolean,
): AsyncGenerator<Read<Products[Given['what']]>[]> {
  // Each page gives the pool two items, which come back in order. One with no record stands in for a version that is not there.
  const underWay: PageSpans[] = [];
  async function* ends(): AsyncGenerator<StoredPage[]> {
    for await (const pages of spans) {
      underWay.push(...pages);
      yield pages.flatMap(({ answer, content }) =>
        [content?.before, content?.after].map((end) => end ?? { ...answer.after, record: null }),
      );
    }
  }
  const failing = { count: 0, example: '' };
  let first: { value?: Products[Given['what']]; failure?: unknown } | undefined;
  for await (const results of workOn(run, ends(), job, (version) => Number(isSuccess(version) && isRead(version)))) {
    const read: Read<Products[Given['what']]>[] = [];
    for (const result of results) {
      if (!first) {
        first = result;
        continue;
      }
      const { answer, content } = underWay.shift() as PageSpans;
      if (isFailure(answer.after) && answer.before && !isFailure(answer.before)) {
        failing.count++;
        failing.example ||= answer.after.url;
      }
      read.push({ answer, content: first.failure || result.failure ? null : content, old: first.value, current: result.value });
      first = undefined;
    }
    yield read;
  }
  if (failing.count > 0)
    run.warn(
      `${plural(failing.count, 'page')} began to fail, such as ${failing.example}. A page's values are compared once it answers again.`,
    );
}
