// Writes pages into the link table. Each transaction is complete in itself and notes the versions that it took in, so an update
// that was killed goes on where it stopped.
import { DamagedRecord } from '../archive/reader.ts';
import type { Content, Corpus } from '../corpus/corpus.ts';
import { type IndexDatabase, storable } from '../corpus/indexes/database.ts';
import { Numbering } from '../corpus/indexes/numbering.ts';
import { overlapping } from '../corpus/indexes/pace.ts';
import { scanAnchors } from '../scan/anchors.ts';
import { isHtmlType } from '../scan/media-type.ts';
import type { StoredPage } from '../store/reader.ts';
import { keyOf } from './graph.ts';

const LINKS_IN_A_TRANSACTION = 20_000;
const LONGEST_TEXT = 120;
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
  old: Row | undefined;
  damaged: boolean;
  links: { key: string; to: string; text: string }[];
}

/** True for a page with a body of its own: not a redirect, an error or a failure. */
export function hasContent({ kind, status }: StoredPage): boolean {
  return kind === 'page' && status !== null && (status < 300 || status === 304);
}

function linksOf({ url }: StoredPage, pageKey: string, { headers, body }: Content): Scanned['links'] {
  const keys = new Map<string, string>();
  return scanAnchors({ url, headers, body }).map(({ to, text, nofollow }) => {
    const key = keys.get(to) ?? keyOf(to);
    keys.set(to, key);
    // What a page says of itself, or will not vouch for, is no description.
    return { key, to, text: nofollow || key === pageKey ? '' : storable(text.slice(0, LONGEST_TEXT)) };
  });
}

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

  async record(pages: StoredPage[]): Promise<void> {
    const stored = this.storedRows(pages.map((page) => keyOf(page.url)));
    const unseen = pages.filter((page) => stored.get(keyOf(page.url))?.version !== page.id);
    let batch: Scanned[] = [];
    let links = 0;
    for await (const [page, content] of overlapping(unseen, (page) => this.read(page))) {
      const key = keyOf(page.url);
      const damaged = content === 'damaged';
      const scanned = { page, key, old: stored.get(key), damaged, links: content && !damaged ? linksOf(page, key, content) : [] };
      batch.push(scanned);
      links += scanned.links.length;
      if (links < LINKS_IN_A_TRANSACTION) continue;
      this.write(batch);
      [batch, links] = [[], 0];
    }
    if (batch.length > 0) this.write(batch);
  }

  private async read(page: StoredPage): Promise<Content | 'damaged' | null> {
    if (!hasContent(page) || !isHtmlType(page.contentType)) return null;
    return this.corpus.content(page).catch((error) => (error instanceof DamagedRecord ? 'damaged' : Promise.reject(error)));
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
      const ids = this.urls.numbers(batch.map(({ key, page }) => [key, page.url]));
      const links = batch.flatMap((scanned) => scanned.links);
      const targets = this.urls.numbers(links.map(({ key, to }) => [key, to]));
      const anchors = this.anchors.numbers(links.map(({ text }, i) => [targets[i], text]));
      const changes = new Changes();
      let taken = 0;
      batch.forEach(({ page, old, damaged, links }, i) => {
        const own = new Set(anchors.slice(taken, taken + links.length));
        taken += links.length;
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
        database.run('UPDATE urls SET url = ? WHERE id = ? AND url <> ?', page.url, row.id, page.url);
        changes.note(old, row);
      });
      changes.apply(database);
    });
  }

  private redirectOf({ redirect }: StoredPage, id: number): number | null {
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
    const changed = [...this.uses].filter(([, change]) => change !== 0);
    database.run(
      'UPDATE anchors SET uses = uses + (given.value ->> 1) FROM json_each(?) AS given WHERE anchors.id = given.value ->> 0',
      JSON.stringify(changed),
    );
    database.run(
      `UPDATE urls SET touched = ? WHERE id IN (
         SELECT target FROM anchors WHERE id IN (SELECT value FROM json_each(?)) UNION SELECT value FROM json_each(?))`,
      revision,
      JSON.stringify(changed.map(([anchor]) => anchor)),
      JSON.stringify(this.redirected),
    );
    database.setState('revision', revision);
  }

  private count(anchors: string, change: number): void {
    for (const anchor of JSON.parse(anchors) as number[]) this.uses.set(anchor, (this.uses.get(anchor) ?? 0) + change);
  }
}
