import { useEffect, useMemo } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { Indexed, Slice } from '../../shapes.ts';
import { ask, repeat } from './client.ts';
import { useEdition } from './edition.ts';
import { cameBack } from './place.ts';
import { type Params, withQuery } from './route.ts';
import { Shared, useShared } from './shared.ts';

const LISTS_KEPT = 12;

interface Loaded<Row> extends Indexed {
  rows: Row[];
  /** True once the last row is in `rows`. */
  complete: boolean;
  total?: number;
  error?: string;
}

/** A list of any length, fetched a slice at a time as the reader comes near its end. */
export class List<Row> extends Shared<Loaded<Row>> {
  stop: AbortController = new AbortController();
  scrollTop = 0;
  /** The rows on the screen, by index. */
  inView: [first: number, end: number] = [0, 0];
  private next: string | undefined;
  private loading = false;

  constructor(
    readonly path: string,
    readonly params: Params,
    /** Its first slice waits for an index that is behind. */
    private readonly isFresh: boolean,
  ) {
    super({ rows: [], complete: false });
  }

  async loadMore(): Promise<void> {
    if (this.loading || this.value.complete) return;
    this.loading = true;
    try {
      const { rows, next, total, staleSince } = await this.sliceAfter(this.next);
      this.next = next ?? undefined;
      this.set({ rows: this.value.rows.concat(rows), complete: next === null, total, staleSince: this.value.staleSince ?? staleSince });
    } catch (error) {
      if (!this.stop.signal.aborted) this.set({ ...this.value, error: messageOf(error) });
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
    const fresh = this.isFresh && after === undefined ? 1 : undefined;
    return ask(withQuery(this.path, { ...this.params, after, fresh }), { signal: this.stop.signal });
  }
}

/** The lists that were shown last, the oldest first, for Back to return to. */
const left = new Map<string, object>();

function listFor<Row>(key: string, make: () => List<Row>): List<Row> {
  const list = (cameBack() && (left.get(key) as List<Row> | undefined)) || make();
  left.delete(key);
  left.set(key, list);
  if (left.size > LISTS_KEPT) left.delete([...left.keys()][0]);
  list.stop = new AbortController();
  return list;
}

/** Reloading starts the list afresh, and Back finds it as it was left. With `liveKey`, the rows on the screen are kept up to date. */
export function useList<Row>(path: string, params: Params, { liveKey }: { liveKey?(row: Row): string } = {}): List<Row> {
  const { edition, isFresh } = useEdition();
  const key = `${edition} ${withQuery(path, params)}`;
  const list = useMemo(() => listFor(key, () => new List<Row>(path, params, isFresh)), [key]);
  useEffect(() => {
    const { stop } = list;
    if (liveKey) repeat(() => list.refresh(liveKey), 1500, stop.signal);
    return () => stop.abort();
  }, [list]);
  useShared(list);
  return list;
}
