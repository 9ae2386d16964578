// Where a Markdown export puts its drafts.

import type { StoredPage } from '../../store/reader.ts';
import { identityOf } from '../../url/request-tag.ts';
import { type Scratch, withScratch } from '../scratch.ts';
import type { Draft } from './markdown-draft.ts';
import { Spool, type SpoolPlace } from './spool.ts';

export type SpooledDraft = SpoolPlace & Omit<Draft, 'texts'>;

type Kept = SpooledDraft & { basis: string };

const TABLES = `
  CREATE TABLE drafts (url TEXT NOT NULL UNIQUE, basis TEXT, "offset" INTEGER, length INTEGER, shortfall TEXT, sections TEXT)`;

/** A draft's `basis` names all that it was made from. Drafts that are `reused` by later exports are indexed, so that they can be found. */
export class Drafts {
  readonly spool: Spool;

  private constructor(
    private readonly scratch: Scratch,
    readonly reused: boolean,
  ) {
    this.spool = new Spool(`${scratch.file}.drafts`, 'w');
  }

  static lend<Result>({ reused }: { reused: boolean }, use: (drafts: Drafts) => Promise<Result>): Promise<Result> {
    return withScratch(TABLES, (scratch) => {
      const drafts = new Drafts(scratch, reused);
      return use(drafts).finally(() => drafts.spool.close());
    });
  }

  find(page: StoredPage, basis: string): SpooledDraft | undefined {
    const kept = this.kept(identityOf(page));
    return kept?.basis === basis ? kept : undefined;
  }

  add(page: StoredPage, basis: string, { texts, sections, shortfall }: Draft): SpooledDraft {
    const url = identityOf(page);
    const { offset, length } = this.spool.write(texts, this.kept(url));
    const insert = 'INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)';
    if (this.reused) this.scratch.statement(insert).run(url, basis, offset, length, shortfall, sections);
    return { offset, length, sections, shortfall };
  }

  private kept(url: string): Kept | undefined {
    return this.reused ? (this.scratch.statement('SELECT * FROM drafts WHERE url = ?').get(url) as Kept | undefined) : undefined;
  }
}
