// Pairs the records that list pages had with those that they have. A record's place on its page, and its page, may change.
import type { StoredPage } from '../../store/reader.ts';
import { toLink } from '../../url/parse.ts';
import type { Row } from '../fields.ts';
import { type ChangeRow, changeRows } from './rows.ts';
import { withoutTokens } from './tokens.ts';

/** So many records wait for their other half on a later page. Then they are taken to be new or gone. */
const MOST_WAITING = 100_000;

interface Placed {
  record: Row;
  /** The newer version of its page, whether or not that has it. */
  page: StoredPage;
}

type Side = 'old' | 'current';

/** Halves that wait by name. Those under one name are all of one side. */
class Waiting {
  size = 0;
  private readonly byName = new Map<string, { side: Side; halves: Placed[] }>();

  /** Gives the pair that `half` completes, or keeps it. */
  match(name: string, side: Side, half: Placed): Record<Side, Placed> | null {
    const waiting = this.byName.get(name);
    const other = waiting && waiting.side !== side ? waiting.halves.shift() : undefined;
    this.size += other ? -1 : 1;
    if (other) return side === 'old' ? { old: half, current: other } : { old: other, current: half };
    if (waiting?.side === side) waiting.halves.push(half);
    else this.byName.set(name, { side, halves: [half] });
    return null;
  }

  takeAll(): [Side, Placed][] {
    const all = [...this.byName.values()].flatMap(({ side, halves }) => halves.map((half): [Side, Placed] => [side, half]));
    this.byName.clear();
    this.size = 0;
    return all;
  }
}

const wholeOf = (record: Row): string => withoutTokens(JSON.stringify(record));

export class RecordPairs {
  private readonly acrossPages = new Waiting();

  /** Without a key, or where it is empty, a record pairs only with its equal. */
  constructor(private readonly key: string | undefined) {}

  /** The rows that can be given so far. Equals pair first, so that records which share a key are not crossed. */
  add(page: StoredPage, old: Row[], current: Row[]): ChangeRow[] {
    const { origin } = toLink(page.url);
    const [equals, onPage] = [new Waiting(), new Waiting()];
    for (const record of old) equals.match(wholeOf(record), 'old', { record, page });
    for (const record of current) equals.match(wholeOf(record), 'current', { record, page });
    const rows = [...this.pair(equals.takeAll(), onPage, origin), ...this.pair(onPage.takeAll(), this.acrossPages, origin)];
    return this.acrossPages.size > MOST_WAITING ? rows.concat(this.takeUnpaired()) : rows;
  }

  takeUnpaired(): ChangeRow[] {
    return this.acrossPages
      .takeAll()
      .flatMap(([side, { page, record }]) => (side === 'old' ? this.rows(page, record, {}) : this.rows(page, {}, record)));
  }

  private pair(halves: [Side, Placed][], waiting: Waiting, origin: string): ChangeRow[] {
    return halves.flatMap(([side, half]) => {
      const key = this.keyOf(half.record);
      const pair = waiting.match(`${origin} ${wholeOf(key === null ? half.record : { key })}`, side, half);
      return pair ? this.rows(pair.current.page, pair.old.record, pair.current.record) : [];
    });
  }

  private keyOf(record: Row): unknown {
    return this.key === undefined ? null : (record[this.key] ?? null);
  }

  private rows(page: StoredPage, old: Row, current: Row): ChangeRow[] {
    const key = this.keyOf(current) ?? this.keyOf(old);
    return changeRows(page, old, current).map((row) => ({ ...row, key }));
  }
}
