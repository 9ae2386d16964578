// A web archive package, to the WACZ 1.1.1 specification: a ZIP of WARC records, an index, a list of pages and a manifest.
import { createHash } from 'node:crypto';
import { makeZip } from 'client-zip';
import { type Archive, openArchive } from '../../archive/open.ts';
import { chunksOf, inRuns, isInMemory, type Piece } from '../../archive/pieces.ts';
import type { RecordPlace } from '../../archive/place.ts';
import { packInfo, sizeOf } from '../../archive/records.ts';
import { VERSION } from '../../base/built.ts';
import { dependsOnBody, mayBeHtml } from '../../scan/kinds.ts';
import type { StoredPage } from '../../store/reader.ts';
import { Failures } from '../failures.ts';
import { type Chunks, writeOutput } from '../output.ts';
import type { ExportRun } from '../run.ts';
import { type Scratch, withScratch } from '../scratch.ts';
import { isSuccess } from '../selection.ts';
import { browserRequests } from './browser-requests.ts';
import { type Capture, captureOf } from './capture.ts';
import { indexLine, lookupOf } from './index-line.ts';

const WARC_NAME = 'data.warc.gz';
/** Reads in flight at once, which hides the distance to a bucket. */
const READS_AT_ONCE = 8;
const WRITE_SIZE = 2 ** 20;
/** A page may have been given a script that was fetched this long before it, for another. */
const SHARED_FOR = 3_600_000;
const TABLES = `
  CREATE TABLE packed (lookup TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE fetched (lookup TEXT UNIQUE, date INTEGER, line TEXT);
  CREATE TABLE captures (line TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE pages (line TEXT)`;

type Source = Pick<StoredPage, 'url' | 'record' | 'original'>;

class Package {
  count = 0;
  private offset = 0;
  /** When the earliest of its rendered pages was fetched. */
  private firstRendered: number | null = null;
  private readonly failures: Failures;
  private readonly resources: { name: string; path: string; hash: string; bytes: number }[] = [];
  private mainPage: { mainPageUrl: string; mainPageDate: string } | undefined;

  constructor(
    private readonly run: ExportRun,
    private readonly scratch: Scratch,
  ) {
    this.failures = new Failures(run.warn);
  }

  /** Each file is asked for only when the one before has been read, so the later ones can describe the earlier. */
  async *files(): AsyncGenerator<{ name: string; input: AsyncIterable<Uint8Array> | string }> {
    yield this.listed(`archive/${WARC_NAME}`, this.records());
    // Its lines are CDXJ, but pywb looks only for this extension.
    yield this.listed('indexes/index.cdx', this.lines('captures', 'line'));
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
    const info = Buffer.concat(packInfo(WARC_NAME, { compress: 'gzip' }));
    this.offset = info.length;
    try {
      yield info;
      for await (const pages of this.run.selection.pages((page) => page.record !== null, ['asset', 'resource'])) {
        yield* this.pack(archive, pages, (page, capture) => this.list(page, capture));
      }
      if (this.firstRendered !== null) yield* this.packBrowserRequests(archive, this.firstRendered - SHARED_FOR);
      this.failures.finish();
    } finally {
      await archive.close();
    }
  }

  /** A URL is packed once, though each route of an app has a copy of the app's one page. */
  private async *pack<Some extends Source>(
    archive: Archive,
    all: Some[],
    onRead?: (source: Some, capture: Capture) => void,
  ): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < all.length; at += READS_AT_ONCE) {
      const sources = all.slice(at, at + READS_AT_ONCE);
      const reads = await Promise.allSettled(sources.map(({ record, original }) => captureOf(archive, record as RecordPlace, original)));
      const members: Piece[] = [];
      for (const [i, read] of reads.entries()) {
        this.failures.note(sources[i], read.status === 'rejected' ? read.reason : undefined);
        if (read.status === 'rejected') continue;
        onRead?.(sources[i], read.value);
        if (this.index(read.value)) members.push(...read.value.members);
      }
      if (!members.every(isInMemory)) for await (const run of inRuns(chunksOf(members), WRITE_SIZE)) yield Buffer.concat(run);
      else if (members.length > 0) yield Buffer.concat(members);
    }
  }

  /** Of each request, the newest. */
  private async *packBrowserRequests(archive: Archive, since: number): AsyncGenerator<Uint8Array> {
    const note = this.scratch.statement(`INSERT INTO fetched VALUES (?, ?, ?)
      ON CONFLICT (lookup) DO UPDATE SET date = excluded.date, line = excluded.line WHERE excluded.date >= date`);
    for await (const { url, lookup, date, place } of browserRequests(archive)) {
      if (date >= since) note.run(lookup, date, JSON.stringify({ url, record: place, original: null }));
    }
    this.scratch.exec('DELETE FROM fetched WHERE lookup IN (SELECT lookup FROM packed)');
    for await (const lines of this.lines('fetched', 'rowid')) {
      const sources = lines.split('\n').flatMap((line): Source[] => (line ? [JSON.parse(line)] : []));
      yield* this.pack(archive, sources);
    }
  }

  /** False if the package has an answer to that request already. */
  private index(capture: Capture): boolean {
    const { url } = lookupOf(capture);
    if (this.scratch.statement('SELECT 1 FROM packed WHERE lookup = ?').get(url)) return false;
    this.scratch.statement('INSERT INTO packed VALUES (?)').run(url);
    this.scratch.statement('INSERT INTO captures VALUES (?)').run(indexLine(capture, WARC_NAME, this.offset));
    this.offset += sizeOf(capture.members);
    this.count++;
    return true;
  }

  private list(page: StoredPage, { date, request }: Capture): void {
    const { url, contentType, title } = page;
    if (page.rendered) this.firstRendered = Math.min(this.firstRendered ?? page.fetchedAt, page.fetchedAt);
    // A replay opens a page with a GET.
    if (page.kind !== 'page' || !isSuccess(page) || request.method !== 'GET') return;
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
