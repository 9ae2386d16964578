// The rows of the files given to `--seeds`. They are stored in chunks: a row of the store for each would slow the start of a crawl.
import { createHash } from 'node:crypto';
import { breathe, type Database, listOf, type Sql } from './database.ts';
import { readMeta, writeMeta } from './meta.ts';
import { notesOf } from './rows.ts';
import { Table } from './table.ts';

export const ROWS_PER_CHUNK = 100;
const READ_AT_ONCE = 100;
const URLS_AT_ONCE = 5000;
const LISTS = 'seedLists';

/** The seed as typed, or null if the row has none; then the cells of a table's row, or the object of a line of JSON. */
export type ListedRow = [seed: string | null, values?: string[] | Record<string, unknown>];

export interface SeedList {
  name: string;
  columns: string[] | null;
  /** Its chunks are numbered from `first` up to, but not including, `end`. */
  first: number;
  end: number;
  digest: string;
}

export interface Chunk {
  id: number;
  rows: ListedRow[];
}

type StoredChunk = { id: number; content: string };

const CHUNKS = new Table<StoredChunk>('seed_rows', { id: 'bigint', content: 'text' }, ['id']);

const unpack = ({ id, content }: StoredChunk): Chunk => ({ id, rows: JSON.parse(content) });

/** The oldest first. */
export async function seedLists(sql: Sql): Promise<SeedList[]> {
  return (await readMeta<SeedList[]>(sql, LISTS)) ?? [];
}

/** Stores one list. It counts only once it is closed; the chunks of one that never was are overwritten by the next. */
export class SeedListWriter {
  private readonly hash = createHash('sha1');
  private readonly first: number;
  private end: number;

  private constructor(
    private readonly database: Database,
    private readonly earlier: SeedList[],
  ) {
    this.first = this.end = earlier.at(-1)?.end ?? 0;
  }

  static async open(database: Database): Promise<SeedListWriter> {
    return new SeedListWriter(database, await seedLists(database));
  }

  async add(rows: ListedRow[]): Promise<void> {
    const chunks: StoredChunk[] = [];
    for (let at = 0; at < rows.length; at += ROWS_PER_CHUNK) {
      const content = JSON.stringify(rows.slice(at, at + ROWS_PER_CHUNK));
      this.hash.update(content.slice(1, -1)).update(',');
      chunks.push({ id: this.end++, content });
    }
    await this.database.transaction((sql) => CHUNKS.upsert(sql, chunks));
  }

  /** A list that is given again, as by every node of a cluster, is kept once. */
  async close({ name, columns }: Pick<SeedList, 'name' | 'columns'>): Promise<void> {
    const list = { name, columns, first: this.first, end: this.end, digest: this.hash.update(JSON.stringify(columns)).digest('hex') };
    const twin = this.earlier.find(({ digest }) => digest === list.digest);
    // A view may be reading the newest list, so that one stays where it is.
    const dropped = twin && twin === this.earlier.at(-1) ? list : twin;
    await this.database.transaction(async (sql) => {
      if (dropped) await sql.run('DELETE FROM seed_rows WHERE id >= $1 AND id < $2', dropped.first, dropped.end);
      await writeMeta(
        sql,
        LISTS,
        [...this.earlier, list].filter((one) => one !== dropped),
      );
    });
  }
}

export async function* chunksOf(sql: Sql, { first, end }: SeedList): AsyncGenerator<Chunk[]> {
  for (let from = first; from < end; from += READ_AT_ONCE) {
    const upTo = Math.min(end, from + READ_AT_ONCE);
    yield (await sql.all<StoredChunk>('SELECT id, content FROM seed_rows WHERE id >= $1 AND id < $2 ORDER BY id', from, upTo)).map(unpack);
    await breathe();
  }
}

export async function chunksById(sql: Sql, ids: number[]): Promise<Chunk[]> {
  const query = `SELECT c.id, c.content FROM ${listOf(sql, '$1', 'id', 'bigint')} b CROSS JOIN seed_rows c WHERE c.id = b.id`;
  return (await sql.all<StoredChunk>(query, JSON.stringify(ids))).map(unpack);
}

/** Every seed as it was typed, from a list or not. One that redirects comes once for each hop. */
export async function* typedSeeds(sql: Sql): AsyncGenerator<string[]> {
  for (let after = { host: 0, key: '' }; ; ) {
    const rows = await sql.all<{ host: number; key: string; notes: string }>(
      `SELECT host, key, notes FROM urls WHERE (host, key) > ($1, $2) AND depth = 0 AND notes LIKE '%"seed":%'
       ORDER BY host, key LIMIT ${URLS_AT_ONCE}`,
      after.host,
      after.key,
    );
    yield rows.flatMap((row) => notesOf(row).seed ?? []);
    if (rows.length < URLS_AT_ONCE) return;
    after = rows[rows.length - 1];
    await breathe();
  }
}
