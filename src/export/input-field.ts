// The field `input`: the row of the `--seeds` table that a page was reached from.
import { Inputs } from '../corpus/inputs.ts';
import type { FieldPath } from './field-paths.ts';
import type { Row } from './fields.ts';
import type { ExportRun } from './run.ts';

/** Adds the field, if a column needs it, to rows that have a page's `url` and `seed`. */
export async function* withInputs(run: ExportRun, batches: AsyncIterable<Row[]>, columns: FieldPath[]): AsyncGenerator<Row[]> {
  if (!columns.some(({ field }) => field === 'input')) return yield* batches;
  const inputs = await Inputs.open(run.corpus.store);
  let [hasRows, hasInput] = [false, false];
  for await (const rows of batches) {
    const found = await inputs.of(rows.map(({ url, seed }) => ({ url: url as string, seed: seed as string | null })));
    hasRows ||= rows.length > 0;
    hasInput ||= found.some(Boolean);
    yield rows.map((row, at) => Object.assign(row, { input: found[at] }));
  }
  if (hasRows && !hasInput) run.warn('The field input is empty: none of these pages was reached from a table given to --seeds.');
}
