import { UsageError } from '../base/errors.ts';
import { parseSeed, readSeeds, type Seed } from '../corpus/seed-list.ts';

const BAD_LINES_SHOWN = 20;
/** Each transaction rewrites much of the index of hosts, so a long list goes in few. */
const SEEDS_AT_ONCE = 16_000;

async function* batches(typed: Seed[], file: string | undefined, warn: (message: string) => void): AsyncGenerator<Seed[]> {
  let [bad, good] = [0, 0];
  let gathered: Seed[] = [];
  const report = (line: number, text: string, why: string): void => {
    if (++bad <= BAD_LINES_SHOWN) warn(`${file}, line ${line}: "${text.slice(0, 100)}" is left out: ${why}`);
  };
  for await (const batch of file === undefined ? [] : readSeeds(file, report)) {
    good += batch.length;
    gathered = gathered.concat(batch);
    if (gathered.length >= SEEDS_AT_ONCE) yield gathered.splice(0);
  }
  if (gathered.length > 0) yield gathered;
  if (bad > BAD_LINES_SHOWN) warn(`${file}: ${bad - BAD_LINES_SHOWN} more lines are left out.`);
  if (typed.length > 0) yield typed;
  else if (good === 0) throw new UsageError(`There is no URL in ${file}.`);
}

/** The seeds of a run, or null if it names none. A wrong URL or a missing file throws here, before anything is stored. */
export async function openSeeds(
  urls: string[],
  file: string | undefined,
  warn: (message: string) => void,
): Promise<AsyncIterable<Seed[]> | null> {
  if (urls.length === 0 && file === undefined) return null;
  const rest = batches(urls.map(parseSeed), file, warn);
  const first = await rest.next();
  return (async function* () {
    if (!first.done) yield first.value;
    yield* rest;
  })();
}
