// Verifies the store against the archive, and against itself.
import { damageOf } from '../archive/verify.ts';
import { walkFile } from '../archive/walk.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import { auditStore } from '../store/audit.ts';
import type { StoredPage } from '../store/reader.ts';

export interface Damage {
  /** A file's name, a URL, or `store`. */
  where: string;
  problem: string;
}

async function* checkFiles(crawl: OpenCrawl): AsyncGenerator<Damage> {
  // A running crawl only adds to its files, so the store is read first.
  const committed = await crawl.store.files();
  const lengths = new Map((await crawl.files.list()).map(({ name, length }) => [name, length]));
  for (const { name, length } of committed) {
    const found = lengths.get(name);
    if (found === undefined) yield { where: name, problem: `the file is missing from ${crawl.archive}` };
    else if (found < length) yield { where: name, problem: `the file has ${found} of its ${length} bytes` };
    if (found === undefined) continue;
    // Every record is read, since requests and robots.txt have no row that points to them.
    for await (const stretch of walkFile(crawl.files, { name, length: Math.min(found, length) })) {
      if ('damage' in stretch) yield { where: name, problem: stretch.damage };
    }
  }
}

/** Every version, a batch at a time, with what is wrong with its records. */
export async function* checkVersions({ store, files }: OpenCrawl): AsyncGenerator<{ page: StoredPage; problem: string | null }[]> {
  const isEmpty = (await files.list()).length === 0;
  for await (const pages of store.pages({ allVersions: true, kinds: ['page', 'asset', 'sitemap', 'check', 'resource'] })) {
    const checked = [];
    for (const page of pages)
      checked.push({ page, problem: isEmpty && page.record ? 'its record is missing' : await damageOf(files, page) });
    yield checked;
  }
}

/** Yields what is damaged, and returns how many versions were read. */
export async function* checkCrawl(crawl: OpenCrawl): AsyncGenerator<Damage, number> {
  for (const problem of await auditStore(crawl.store.database)) yield { where: 'store', problem };
  yield* checkFiles(crawl);
  let count = 0;
  for await (const checked of checkVersions(crawl)) {
    count += checked.length;
    for (const { page, problem } of checked) if (problem) yield { where: page.url, problem };
  }
  return count;
}
