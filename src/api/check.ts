// Verifies the store against the archive, and against itself.
import type { RecordPlace } from '../archive/place.ts';
import { readRecords } from '../archive/reader.ts';
import { payloadDigest } from '../archive/records.ts';
import { messageOf } from '../base/errors.ts';
import type { OpenCrawl } from '../corpus/open.ts';
import { parseResponse } from '../net/message.ts';
import { auditStore } from '../store/audit.ts';
import type { StoredPage } from '../store/reader.ts';

export interface Damage {
  /** A file's name, a URL, or `store`. */
  where: string;
  problem: string;
}

const WINDOW = 8 * 2 ** 20;

async function* checkFiles(crawl: OpenCrawl): AsyncGenerator<Damage> {
  // A running crawl only adds to its files, so the store is read first.
  const committed = await crawl.store.files();
  const lengths = new Map((await crawl.files.list()).map(({ name, length }) => [name, length]));
  for (const { name, length } of committed) {
    const found = lengths.get(name);
    if (found === undefined) yield { where: name, problem: `the file is missing from ${crawl.archive}` };
    else if (found < length) yield { where: name, problem: `the file has ${found} of its ${length} bytes` };
    else yield* walk(crawl, name, length);
  }
}

/** Reads every record, since requests and robots.txt have no row that points to them. */
async function* walk({ files }: OpenCrawl, file: string, length: number): AsyncGenerator<Damage> {
  for (let [offset, window] = [0, WINDOW]; offset < length; ) {
    const start = offset;
    const bytes = await files.readStored({ file, offset, length: Math.min(window, length - offset) });
    const last = start + bytes.length === length;
    try {
      for (const record of readRecords(bytes, file, start))
        if (last || record.offset + record.length < bytes.length) offset = start + record.offset + record.length;
      if (last) return;
    } catch (error) {
      // Unless nothing more is to come, the window may simply have ended inside a record.
      if (last || (offset === start && window > 2 ** 30)) return yield { where: file, problem: messageOf(error) };
    }
    window = offset === start ? window * 4 : WINDOW;
  }
}

async function problemOf({ files }: OpenCrawl, page: StoredPage, place: RecordPlace): Promise<string | null> {
  const record = await files.read(place);
  const at = `byte ${place.offset} of ${place.file}`;
  if (record.headers['warc-target-uri'] !== page.url) return `the record at ${at} is for another URL`;
  const { body } = parseResponse(page.original ? (await files.read(page.original)).block : record.block);
  if (payloadDigest(body) !== page.digest) return `the body in the record at ${at} does not match its digest`;
  if (page.rendered && (await files.read(page.rendered)).type !== 'conversion') return 'the rendered page is missing';
  return null;
}

/** Yields what is damaged, and returns how many versions were read. */
export async function* checkCrawl(crawl: OpenCrawl): AsyncGenerator<Damage, number> {
  for (const problem of await auditStore(crawl.store.database)) yield { where: 'store', problem };
  yield* checkFiles(crawl);
  let checked = 0;
  for await (const pages of crawl.store.pages({ allVersions: true, kinds: ['page', 'asset', 'sitemap', 'check', 'resource'] })) {
    for (const page of pages) {
      checked++;
      const problem = page.record && (await problemOf(crawl, page, page.record).catch(messageOf));
      if (problem) yield { where: page.url, problem };
    }
  }
  return checked;
}
