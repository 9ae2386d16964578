// The rows of a crawl's seed lists as the views read them, and the row that each page belongs to.
import { RecentMap } from '../base/recent-map.ts';
import type { StoredPage, StoreReader } from '../store/reader.ts';
import { type ListedRow, ROWS_PER_CHUNK, type SeedList } from '../store/seed-lists.ts';
import { type Root, rootOf } from '../url/scope.ts';
import { parseSeed } from './seed-list.ts';
import { unnamedColumn } from './seed-table.ts';

const CHUNKS_KEPT = 200;
/** A seed in a folder, which may share its host with others. */
const IN_FOLDER = /[^/]\/[^/?#]+\//;

/** A row of a seed table, by the names of its columns. */
export type Input = Record<string, unknown>;

export interface SeedRow {
  /** As it was typed, or null if the row has no URL. */
  seed: string | null;
  /** Null for a seed that came from no table. */
  input: Input | null;
}

type PageOfSeed = Pick<StoredPage, 'url' | 'seed'>;

function inputOf([, values]: ListedRow, columns: string[] | null): Input | null {
  if (!Array.isArray(values)) return values ?? null;
  const width = Math.max(columns?.length ?? 0, values.length);
  return Object.fromEntries(Array.from({ length: width }, (_, at) => [columns?.[at] ?? unnamedColumn(at), values[at] ?? '']));
}

const folderOf = ({ site, prefix }: Root): string => site + prefix;

/** It holds each listed seed in memory, and reads the rows from the store. */
export class Inputs {
  /** For each seed, where its first row is in the newest list that has it: the chunk times `ROWS_PER_CHUNK`, plus the row. */
  private readonly places = new Map<string, number>();
  /** By site and folder, the first seed there. */
  private readonly folders = new Map<string, string>();
  private readonly chunks = new RecentMap<number, ListedRow[]>(CHUNKS_KEPT);

  private constructor(
    private readonly store: StoreReader,
    private readonly lists: SeedList[],
  ) {}

  static async open(store: StoreReader): Promise<Inputs> {
    const inputs = new Inputs(store, await store.seedLists());
    for (const list of inputs.lists.toReversed()) {
      for await (const chunks of store.seedChunks(list)) {
        for (const { id, rows } of chunks) for (const [at, [seed]] of rows.entries()) inputs.index(seed, id * ROWS_PER_CHUNK + at);
      }
    }
    return inputs;
  }

  private index(seed: string | null, place: number): void {
    if (seed === null || this.places.has(seed)) return;
    this.places.set(seed, place);
    const folder = IN_FOLDER.test(seed) ? folderOf(rootOf(parseSeed(seed).url)) : null;
    if (folder !== null && !this.folders.has(folder)) this.folders.set(folder, seed);
  }

  /** The names of the tables' columns. Lines of JSON may have any others. */
  get columns(): string[] {
    return [...new Set(this.lists.flatMap(({ columns }) => columns ?? []))];
  }

  /**
   * Every row of the lists in its order, with a URL or not, and then the seeds that were given in other ways.
   * A later list replaces the rows of the seeds that it repeats, and if it has the same name, the rows without a URL.
   */
  async *rows(): AsyncGenerator<SeedRow[]> {
    for (const list of this.lists) {
      const isNewest = this.lists.findLast(({ name }) => name === list.name) === list;
      const stands = ([seed]: ListedRow): boolean => (seed === null ? isNewest : this.listAt(this.places.get(seed)) === list);
      for await (const chunks of this.store.seedChunks(list)) {
        yield chunks.flatMap(({ rows }) => rows.filter(stands)).map((row) => ({ seed: row[0], input: inputOf(row, list.columns) }));
      }
    }
    const given = new Set<string>();
    for await (const seeds of this.store.typedSeeds()) {
      const others = [...new Set(seeds)].filter((seed) => !this.places.has(seed) && !given.has(seed));
      for (const seed of others) given.add(seed);
      if (others.length > 0) yield others.map((seed) => ({ seed, input: null }));
    }
  }

  /** The seed that led to the page. But where seeds have folders of their own on one host, a sitemap or a link may cross between them. */
  seedOf({ url, seed }: PageOfSeed): string | null {
    if (this.folders.size === 0) return seed;
    const own = seed === null ? null : parseSeed(seed).url;
    if (own === url) return seed;
    const ownFolder = own === null ? null : folderOf(rootOf(own));
    const { site, prefix } = rootOf(url);
    for (let slash = prefix.length - 1; slash > 0; slash = prefix.lastIndexOf('/', slash - 1)) {
      const folder = site + prefix.slice(0, slash + 1);
      if (folder === ownFolder) break;
      const holder = this.folders.get(folder);
      if (holder !== undefined) return holder;
    }
    return seed;
  }

  /** For each page, the row of its seed. */
  async of(pages: PageOfSeed[]): Promise<(Input | null)[]> {
    const places = pages.map((page) => this.places.get(this.seedOf(page) ?? ''));
    const ids = new Set(places.flatMap((place) => (place === undefined ? [] : Math.floor(place / ROWS_PER_CHUNK))));
    const held = new Map([...ids].map((id) => [id, this.chunks.get(id)]));
    const missing = [...ids].filter((id) => !held.get(id));
    for (const { id, rows } of missing.length > 0 ? await this.store.seedChunksById(missing) : []) {
      this.chunks.set(id, rows);
      held.set(id, rows);
    }
    return places.map((place) => {
      const row = place === undefined ? undefined : held.get(Math.floor(place / ROWS_PER_CHUNK))?.[place % ROWS_PER_CHUNK];
      return row ? inputOf(row, this.listAt(place)?.columns ?? null) : null;
    });
  }

  private listAt(place = -1): SeedList | undefined {
    return this.lists.find(({ first, end }) => place >= first * ROWS_PER_CHUNK && place < end * ROWS_PER_CHUNK);
  }
}
