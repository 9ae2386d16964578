// Writes pages into the link table. Each transaction is complete in itself and notes the versions that it took in, so an update
// that was killed goes on where it stopped.

import { DraglineError } from '../base/errors.ts';
import type { Corpus } from '../corpus/corpus.ts';
import type { IndexDatabase } from '../corpus/indexes/database.ts';
import { Numbering } from '../corpus/indexes/numbering.ts';
import { LIGHT_EFFORT, workOnPages } from '../corpus/work/pages.ts';
import type { Range } from '../corpus/work/progress.ts';
import { mayBeHtml } from '../scan/kinds.ts';
import { isBlockPage } from '../store/change.ts';
import type { StoredPage } from '../store/reader.ts';
import { identityOf } from '../url/request-tag.ts';
import { keyOf } from './graph.ts';
import { type LinksTo, linksStep } from './page-links.ts';

const LINKS_IN_A_TRANSACTION = 20_000;
/** In place of the version of a page whose record could not be read. */
export const DAMAGED = -1;

interface Row {
  id: number;
  version: number;
  redirect: number | null;
  anchors: string;
}

interface Scanned {
  page: StoredPage;
  key: string;
  damaged: boolean;
  links: LinksTo[];
}

/** True for a page with a body of its own: not a redirect, an error or a failure. */
export function hasContent(page: StoredPage): boolean {
  const { kind, status } = page;
  return kind === 'page' && status !== null && (status < 300 || status === 304) && !isBlockPage(page);
}

const effort = (page: StoredPage): number => (hasContent(page) && mayBeHtml(page.contentType) ? LIGHT_EFFORT : 0);

export class LinkRecorder {
  private readonly urls: Numbering;
  private readonly anchors: Numbering;

  constructor(
    private readonly corpus: Corpus,
    private readonly database: IndexDatabase,
  ) {
    this.urls = new Numbering(database, 'urls', ['key'], ['url']);
    this.anchors = new Numbering(database, 'anchors', ['target', 'text']);
  }

  async record(pages: AsyncIterable<StoredPage[]>, range: Range): Promise<void> {
    const work = { activity: 'Reading links', range, job: null, stepFor: linksStep, workerFile: 'links.worker.js', effort };
    let batch: Scanned[] = [];
    let size = 0;
    for await (const results of workOnPages(this.corpus, this.unseen(pages), work)) {
      for (const { item: page, value: links = [], failure } of results) {
        if (failure?.blame === 'other') throw new DraglineError(failure.message);
        if (failure?.blame === 'item') this.corpus.warn(`The links of ${page.url} are left out: ${failure.message}`);
        batch.push({ page, key: keyOf(identityOf(page)), damaged: failure?.blame === 'record', links });
        size += links.reduce((sum, { texts }) => sum + texts.length, 1);
      }
      if (size < LINKS_IN_A_TRANSACTION) continue;
      this.write(batch);
      [batch, size] = [[], 0];
    }
    if (batch.length > 0) this.write(batch);
  }

  private async *unseen(source: AsyncIterable<StoredPage[]>): AsyncGenerator<StoredPage[]> {
    for await (const pages of source) {
      const stored = this.storedRows(pages.map((page) => keyOf(identityOf(page))));
      yield pages.filter((page) => stored.get(keyOf(identityOf(page)))?.version !== page.id);
    }
  }

  private storedRows(keys: string[]): Map<string, Row> {
    const rows = this.database.rows<Row & { key: string }>(
      'SELECT key, id, version, redirect, anchors FROM urls JOIN pages USING (id) WHERE key IN (SELECT value FROM json_each(?))',
      JSON.stringify(keys),
    );
    return new Map(rows.map((row) => [row.key, row]));
  }

  private write(batch: Scanned[]): void {
    const { database } = this;
    database.transaction(() => {
      const stored = this.storedRows(batch.map(({ key }) => key));
      const ids = this.urls.numbers(batch.map(({ key, page }) => [key, identityOf(page)]));
      const links = batch.flatMap((scanned) => scanned.links);
      const targets = this.urls.numbers(links.map(({ key, url }) => [key, url]));
      const anchors = this.anchors.numbers(links.flatMap(({ texts }, i) => texts.map((text) => [targets[i], text])));
      const changes = new Changes();
      let taken = 0;
      batch.forEach(({ page, key, damaged, links }, i) => {
        const count = links.reduce((sum, { texts }) => sum + texts.length, 0);
        const own = new Set(anchors.slice(taken, taken + count));
        taken += count;
        if (damaged) database.setState('damaged', 'some');
        const version = damaged ? DAMAGED : page.id;
        const row = { id: ids[i], version, redirect: this.redirectOf(page, ids[i]), anchors: JSON.stringify([...own]) };
        database.run(
          'INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)',
          row.id,
          row.version,
          Number(page.kind === 'page'),
          row.redirect,
          row.anchors,
        );
        // A node is named as it was fetched, not as it was first linked.
        database.run('UPDATE urls SET url = ? WHERE id = ? AND url <> ?', identityOf(page), row.id, identityOf(page));
        changes.note(stored.get(key), row);
      });
      changes.apply(database);
    });
  }

  /** A POST is sent on to a request of its own, which is not the page at that URL. */
  private redirectOf({ redirect, tag }: StoredPage, id: number): number | null {
    if (tag) return null;
    const [target] = redirect && /^https?:/.test(redirect) ? this.urls.numbers([[keyOf(redirect), redirect]]) : [id];
    return target === id ? null : target;
  }
}

/** What a batch of pages does to the counts of anchors, summed so that a menu's anchors are written once. */
class Changes {
  private pages = 0;
  private readonly uses = new Map<number, number>();
  private readonly redirected: (number | null)[] = [];

  note(old: Row | undefined, row: Row): void {
    if (old?.anchors === row.anchors && old.redirect === row.redirect) return;
    this.pages++;
    this.count(old?.anchors ?? '[]', -1);
    this.count(row.anchors, 1);
    this.redirected.push(old?.redirect ?? null, row.redirect);
  }

  apply(database: IndexDatabase): void {
    const revision = Number(database.state('revision') ?? 0) + this.pages;
    // Most anchors change by the same few amounts, and SQLite reads a plain list of numbers far faster than one of pairs.
    const byChange = new Map<number, number[]>();
    this.uses.forEach((change, anchor) => {
      if (change === 0) return;
      const anchors = byChange.get(change) ?? [];
      anchors.push(anchor);
      byChange.set(change, anchors);
    });
    for (const [change, anchors] of byChange) {
      database.run('UPDATE anchors SET uses = uses + ? WHERE id IN (SELECT value FROM json_each(?))', change, JSON.stringify(anchors));
    }
    database.run(
      `UPDATE urls SET touched = ? WHERE id IN (
         SELECT target FROM anchors WHERE id IN (SELECT value FROM json_each(?)) UNION SELECT value FROM json_each(?))`,
      revision,
      JSON.stringify([...byChange.values()].flat()),
      JSON.stringify(this.redirected),
    );
    database.setState('revision', revision);
  }

  private count(anchors: string, change: number): void {
    for (const anchor of JSON.parse(anchors) as number[]) this.uses.set(anchor, (this.uses.get(anchor) ?? 0) + change);
  }
}
