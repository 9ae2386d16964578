// A web archive package, to the WACZ 1.1.1 specification: a ZIP of WARC records, an index, a list of pages and a manifest.
import { createHash } from 'node:crypto';
import { makeZip } from 'client-zip';
import { openArchive } from '../../archive/open.ts';
import { packInfo, sizeOf } from '../../archive/records.ts';
import { VERSION } from '../../base/built.ts';
import { dependsOnBody, mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { Failures } from '../failures.ts';
import { type Chunks, writeOutput } from '../output.ts';
import type { ExportRun } from '../run.ts';
import { type Scratch, withScratch } from '../scratch.ts';
import { isSuccess } from '../selection.ts';
import { type Capture, captureOf, sortKey } from './capture.ts';

const WARC_NAME = 'data.warc.gz';
/** Reads in flight at once, which hides the distance to a bucket. */
const READS_AT_ONCE = 8;
const TABLES = `
  CREATE TABLE captures (line TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE pages (line TEXT)`;

class Package {
  count = 0;
  private readonly resources: { name: string; path: string; hash: string; bytes: number }[] = [];
  private mainPage: { mainPageUrl: string; mainPageDate: string } | undefined;

  constructor(
    private readonly run: ExportRun,
    private readonly scratch: Scratch,
  ) {}

  /** Each file is asked for only when the one before has been read, so the later ones can describe the earlier. */
  async *files(): AsyncGenerator<{ name: string; input: AsyncIterable<Uint8Array> | string }> {
    yield this.listed(`archive/${WARC_NAME}`, this.records());
    yield this.listed('indexes/index.cdxj', this.lines('captures', 'line'));
    yield this.listed('pages/pages.jsonl', this.lines('pages', 'rowid', '{"format":"json-pages-1.0","id":"pages","title":"All Pages"}\n'));
    const about = { created: new Date().toISOString(), software: `dragline ${VERSION}`, ...this.mainPage };
    const manifest = JSON.stringify({ profile: 'data-package', wacz_version: '1.1.1', ...about, resources: this.resources }, null, 2);
    yield { name: 'datapackage.json', input: manifest };
    const hash = `sha256:${createHash('sha256').update(manifest).digest('hex')}`;
    yield { name: 'datapackage-digest.json', input: JSON.stringify({ path: 'datapackage.json', hash }) };
  }

  private listed(path: string, chunks: Chunks): { name: string; input: AsyncIterable<Uint8Array> } {
    const { resources } = this;
    async function* measured(): AsyncGenerator<Uint8Array> {
      const hash = createHash('sha256');
      let bytes = 0;
      for await (const chunk of chunks) {
        const piece = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
        hash.update(piece);
        bytes += piece.length;
        yield piece;
      }
      resources.push({ name: path.slice(path.indexOf('/') + 1), path, hash: `sha256:${hash.digest('hex')}`, bytes });
    }
    return { name: path, input: measured() };
  }

  private async *records(): AsyncGenerator<Uint8Array> {
    const archive = await openArchive(this.run.corpus.archive);
    const failures = new Failures(this.run.warn);
    const info = Buffer.concat(packInfo(WARC_NAME, { compress: 'gzip' }));
    let offset = info.length;
    try {
      yield info;
      for await (const batch of this.run.selection.pages((page) => page.record !== null, ['asset', 'resource'])) {
        for (let at = 0; at < batch.length; at += READS_AT_ONCE) {
          const pages = batch.slice(at, at + READS_AT_ONCE);
          const members: Uint8Array[] = [];
          for (const [i, read] of (await Promise.allSettled(pages.map((page) => captureOf(archive, page)))).entries()) {
            failures.note(pages[i], read.status === 'rejected' ? read.reason : undefined);
            if (read.status === 'rejected') continue;
            this.index(pages[i], read.value, offset);
            offset += sizeOf(read.value.members);
            members.push(...read.value.members);
          }
          if (members.length > 0) yield Buffer.concat(members);
        }
      }
      failures.finish();
    } finally {
      await archive.close();
    }
  }

  private index(page: StoredPage, { members, date, digest }: Capture, offset: number): void {
    const { url, contentType, status, title } = page;
    const fields = { url, mime: contentType ?? 'unk', status, digest, length: members[0].length, offset, filename: WARC_NAME };
    const line = `${sortKey(url)} ${date.replace(/\D/g, '').slice(0, 14)} ${JSON.stringify(fields)}`;
    this.scratch.statement('INSERT INTO captures VALUES (?)').run(line);
    this.count++;
    if (page.kind !== 'page' || !isSuccess(page)) return;
    this.scratch.statement('INSERT INTO pages VALUES (?)').run(JSON.stringify({ id: String(page.id), url, ts: date, title: title ?? url }));
    // Of XML, only what the crawl read as a page has a title.
    const isHtml = dependsOnBody(contentType) ? title !== null : mayBeHtml(contentType);
    if (isHtml) this.mainPage ??= { mainPageUrl: url, mainPageDate: date };
  }

  private async *lines(table: string, order: string, heading?: string): AsyncGenerator<string> {
    if (heading) yield heading;
    const query = this.scratch.statement(`SELECT ${order} AS place, line FROM ${table} WHERE ${order} > ? ORDER BY ${order} LIMIT 1000`);
    for (let after: string | number = 0; ; ) {
      const rows = query.all(after) as { place: string | number; line: string }[];
      if (rows.length === 0) return;
      yield rows.map(({ line }) => `${line}\n`).join('');
      after = rows[rows.length - 1].place;
    }
  }
}

export function exportWacz(run: ExportRun, out: string): Promise<number> {
  return withScratch(TABLES, async (scratch) => {
    const contents = new Package(run, scratch);
    // client-zip stores files as they are, which lets a replay tool seek in them, and turns to ZIP64 past 4 GB.
    await writeOutput(makeZip(contents.files()), out);
    return contents.count;
  });
}
