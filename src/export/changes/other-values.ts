// The rows for what makes a page changed and is in none of the default fields, so that no changed page is without a row.
import type { ContentSource } from '../../corpus/corpus.ts';
import { inParallel } from '../../corpus/work/pool.ts';
import type { Step } from '../../corpus/work/runner.ts';
import { isFailure, isGone } from '../../store/change.ts';
import type { ExportRun } from '../run.ts';
import { isSuccess } from '../selection.ts';
import { type Criteria, differenceIn, isText, type Pair, partsOf, storedFieldsOf, weightOfPair } from './comparison.ts';
import { type ChangeRow, changeRow } from './rows.ts';
import type { Span } from './spans.ts';
import { valuesDiffer } from './tokens.ts';

/** The export has read these of any good page just as the comparison would. Its `text` may lack what a site's template hides. */
const READ_ALREADY = ['links', 'structured', 'meta', 'product', 'business'];

/** A page with the rows that its fields gave. */
export interface Compared extends Span {
  rows: ChangeRow[];
}

interface Question extends Pair {
  /** The fields that need no further row. */
  settled: string[];
}

export async function otherValuesStep(source: ContentSource, criteria: Criteria): Promise<Step<Question, ChangeRow[]>> {
  const { PageView } = await import('../../extract/page-view.ts');
  return {
    async prepare({ before, after, settled }) {
      const [oldContent, newContent] = await Promise.all([source.content(before), source.content(after)]);
      return () => {
        if (!oldContent || !newContent) throw new Error('it has no response');
        const [old, current] = [oldContent, newContent].map((content) => new PageView({ url: after.url, ...content }));
        const rows: ChangeRow[] = [];
        const has = (name: string): boolean => settled.includes(name) || rows.some(({ field }) => field === name);
        for (const part of partsOf(criteria, { before, after }, old, current)) {
          const repeatsText = part.field === 'body' && has('text');
          const values = has(part.field) || repeatsText ? null : differenceIn(part, old, current);
          if (values) rows.push(changeRow(after, part.field, ...values));
        }
        return rows;
      };
    },
  };
}

function mayDifferInText({ before, after }: Pair): boolean {
  const hasContent = !isFailure(after) && !isGone(after) && after.redirect === null;
  const isSameBody = before.digest === after.digest && !before.rendered && !after.rendered;
  return hasContent && !isSameBody && isText(before.contentType) && isText(after.contentType);
}

/** Each page's rows, and after them those for its other values. A page that came, went or began to fail has said so already. */
export async function withOtherValues({ corpus, selection, warn }: ExportRun, pages: Compared[]): Promise<ChangeRow[]> {
  const { criteria } = selection;
  const questions = new Map<Question, ChangeRow[]>();
  const rowsByPage = pages.map(({ before, after, rows }) => {
    const answersAlike = before?.status === after.status && before.error === after.error;
    if (!before || !(answersAlike || (isSuccess(before) && isSuccess(after)))) return rows;
    const settled = [...rows.map(({ field }) => field), ...(isSuccess(after) ? READ_ALREADY : [])];
    const stored = storedFieldsOf({ before, after }).filter(
      (field) => !settled.includes(field) && valuesDiffer(before[field], after[field]),
    );
    const all = rows.concat(stored.map((field) => changeRow(after, field, before[field], after[field])));
    if (mayDifferInText({ before, after })) questions.set({ before, after, settled }, all);
    return all;
  });
  const results = inParallel<Question, ChangeRow[]>([[...questions.keys()]], {
    start: () => otherValuesStep(corpus, criteria),
    worker: { file: 'other-values.worker.js', data: { archive: corpus.archive, job: criteria } },
    weightOf: weightOfPair,
  });
  for await (const batch of results) {
    for (const { item, value = [], failure } of batch) {
      if (failure) warn(`Some changes of ${item.after.url} may be left out: ${failure.message}`);
      questions.get(item)?.push(...value);
    }
  }
  return rowsByPage.flat();
}
