import { UsageError } from '../base/errors.ts';
import { openSeedFile, type SeedBatch, type SeedFile } from '../corpus/seed-file.ts';
import { parseSeed, type Seed } from '../corpus/seed-list.ts';
import { inputName } from '../corpus/text-file.ts';
import type { CrawlOptions } from './options.ts';

const BAD_LINES_SHOWN = 20;
const SEEDS_AT_ONCE = 16_000;

export interface OpenSeeds {
  file: Omit<SeedFile, 'batches'> | null;
  batches: AsyncIterable<SeedBatch>;
}

async function* gather(file: SeedFile | null, typed: Seed[], atEnd: () => void): AsyncGenerator<SeedBatch> {
  let gathered: SeedBatch = { seeds: [], rows: [] };
  let isEmpty = typed.length === 0;
  for await (const { seeds, rows } of file?.batches ?? []) {
    isEmpty &&= seeds.length === 0;
    gathered = { seeds: gathered.seeds.concat(seeds), rows: gathered.rows.concat(rows) };
    if (isEmpty || gathered.rows.length < SEEDS_AT_ONCE) continue;
    yield gathered;
    gathered = { seeds: [], rows: [] };
  }
  atEnd();
  if (isEmpty) throw new UsageError(`There is no URL in ${file?.urlColumn ? `the column "${file.urlColumn}" of ` : ''}${file?.name}.`);
  yield { seeds: gathered.seeds.concat(typed), rows: gathered.rows };
}

/** The seeds of a run, or null if it names none. A wrong URL or a missing file throws here, before anything is stored. */
export async function openSeeds(
  urls: string[],
  { seeds: path, seedColumn }: Pick<CrawlOptions, 'seeds' | 'seedColumn'>,
  warn: (message: string) => void,
): Promise<OpenSeeds | null> {
  if (path === undefined && seedColumn !== undefined)
    throw new UsageError('--seed-column names a column of --seeds, so it needs that file.');
  if (urls.length === 0 && path === undefined) return null;
  const typed = urls.map(parseSeed);
  const name = inputName(path ?? '');
  let bad = 0;
  const report = (line: number, text: string, why: string): void => {
    if (++bad <= BAD_LINES_SHOWN) warn(`${name}, line ${line}${text ? `: "${text.slice(0, 100)}"` : ''} is left out: ${why}`);
  };
  const file = path === undefined ? null : await openSeedFile(path, report, seedColumn?.toString());
  const rest = gather(file, typed, () => {
    if (bad > BAD_LINES_SHOWN) warn(`${name}: ${bad - BAD_LINES_SHOWN} more lines are left out.`);
  });
  const first = await rest.next();
  async function* batches(): AsyncGenerator<SeedBatch> {
    if (!first.done) yield first.value;
    yield* rest;
  }
  return { file, batches: batches() };
}
