import { useEffect, useMemo } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { Slice } from '../../shapes.ts';
import { ask, repeat } from './client.ts';
import { type Params, withQuery } from './route.ts';
import { Shared, useShared } from './shared.ts';

interface Loaded<Row> {
  rows: Row[];
  /** True once the last row is in `rows`. */
  complete: boolean;
  total?: number;
  error?: string;
}

/** A list of any length, fetched a slice at a time as the reader comes near its end. */
export class List<Row> extends Shared<Loaded<Row>> {
  readonly stop: AbortController = new AbortController();
  /** The rows on the screen, by index. */
  inView: [first: number, end: number] = [0, 0];
  private next: string | undefined;
  private loading = false;

  constructor(
    private readonly path: string,
    private readonly params: Params,
  ) {
    super({ rows: [], complete: false });
  }

  async loadMore(): Promise<void> {
    if (this.loading || this.value.complete) return;
    this.loading = true;
    try {
      const { rows, next, total } = await this.sliceAfter(this.next);
      this.next = next ?? undefined;
      this.set({ rows: this.value.rows.concat(rows), complete: next === null, total });
    } catch (error) {
      this.set({ ...this.value, error: messageOf(error) });
    } finally {
      this.loading = false;
    }
  }

  /** Reads the rows on the screen again, for a list that is sorted and paged by the key that `keyOf` gives. */
  async refresh(keyOf: (row: Row) => string): Promise<void> {
    const before = this.value;
    const first = Math.min(this.inView[0], before.rows.length);
    const slice = await this.sliceAfter(first > 0 ? keyOf(before.rows[first - 1]) : undefined).catch(() => null);
    if (!slice || this.loading || this.value !== before) return;
    const { next } = slice;
    const rest = next === null ? [] : before.rows.slice(first).filter((row) => keyOf(row) > next);
    if (rest.length === 0) this.next = next ?? undefined;
    this.set({ rows: before.rows.slice(0, first).concat(slice.rows, rest), complete: rest.length > 0 ? before.complete : next === null });
  }

  private sliceAfter(after: string | undefined): Promise<Slice<Row>> {
    return ask(withQuery(this.path, { ...this.params, after }), { signal: this.stop.signal });
  }
}

/** A new `edition` starts the list afresh. With `liveKey`, the rows on the screen are kept up to date. */
export function useList<Row>(
  path: string,
  params: Params,
  { edition, liveKey }: { edition?: number; liveKey?(row: Row): string } = {},
): List<Row> {
  const list = useMemo(() => new List<Row>(path, params), [withQuery(path, params), edition]);
  useEffect(() => {
    if (liveKey) repeat(() => list.refresh(liveKey), 1500, list.stop.signal);
    return () => list.stop.abort();
  }, [list]);
  useShared(list);
  return list;
}
