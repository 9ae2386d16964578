import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { DownloadButton } from '../download/button.tsx';
import { orderFor } from '../download/jobs.ts';
import { formatCount } from '../format.ts';
import type { List } from '../state/list.ts';
import { useRoute } from '../state/route.ts';
import { Stale } from './reload.tsx';
import { Failure, Loading } from './states.tsx';

/** Rows drawn beyond each edge, so that the keyboard always has a next one. */
const MARGIN = 8;
const LOAD_AHEAD = 30;

export interface Column<Row> {
  title: string;
  /** Columns without one share the rest. */
  width?: number;
  /** `number` aligns it to the right, `extra` hides it where room is short, and `spare` where it is very short. */
  look?: string;
  cell(row: Row): ComponentChildren;
}

interface TableProps<Row> {
  list: List<Row>;
  columns: Column<NoInfer<Row>>[];
  keyOf(row: NoInfer<Row>): string;
  empty: VNode;
  rowHeight?: number;
  excuse?: string;
  /** How many rows there are, where the list does not know. */
  total?: number;
  /** What a download of it holds, where that is another list. Null for one that is not to be downloaded. */
  download?: Pick<List<unknown>, 'path' | 'params'> | null;
}

/** The page that a row opens, which is not its subject where it names a place. */
const pageOf = ({ page, url }: { page?: string; url?: string }): string | undefined => page ?? url;

/** Draws only the rows in view, and fetches more as the end comes near. */
export function Table<Row>({ list, columns, keyOf, empty, rowHeight = 52, excuse, ...props }: TableProps<Row>): VNode {
  const { total = list.value.total, download = list } = props;
  const { rows, complete, error, staleSince } = list.value;
  const { page } = useRoute().params;
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(Math.floor(list.scrollTop / rowHeight));
  const first = Math.max(0, top - MARGIN);
  const end = top + Math.ceil(Math.max(screen.height, innerHeight) / rowHeight) + MARGIN;
  list.inView = [first, end];

  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, list.scrollTop);
    setTop(Math.floor(list.scrollTop / rowHeight));
  }, [list]);
  useEffect(() => {
    if (!error && end + LOAD_AHEAD > rows.length) void list.loadMore();
  }, [list, list.value, end]);

  function onScroll({ scrollTop }: HTMLElement): void {
    list.scrollTop = scrollTop;
    setTop(Math.floor(scrollTop / rowHeight));
  }

  const before = Math.min(first, rows.length) * rowHeight;
  const after = Math.max(0, rows.length - end) * rowHeight;
  return (
    <div class="card table">
      <Stale since={staleSince} />
      <div class="scroller" ref={scroller} onScroll={({ currentTarget }) => onScroll(currentTarget)}>
        <table hidden={rows.length === 0}>
          <thead>
            <tr>
              {columns.map(({ title, width, look }) => (
                <th key={title} class={look} style={width ? { width: `${width}px` } : undefined}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr style={{ height: `${before}px` }} />
            {rows.slice(first, end).map((row) => (
              <tr
                key={keyOf(row)}
                data-row
                class={page && pageOf(row as object) === page ? 'open' : undefined}
                style={{ height: `${rowHeight}px` }}
              >
                {columns.map(({ title, look, cell }) => (
                  <td key={title} class={look}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
            <tr style={{ height: `${after}px` }} />
          </tbody>
        </table>
        {error ? <Failure error={error} retry={() => list.loadMore()} /> : !complete && <Loading excuse={excuse} />}
        {complete && rows.length === 0 && empty}
      </div>
      {rows.length > 0 && (
        <footer>
          <span>
            {formatCount(rows.length)}
            {total !== undefined && total > rows.length ? ` of ${formatCount(total)}` : !complete && '+'} listed
          </span>
          <span class="hint">
            <kbd>j</kbd> <kbd>k</kbd> move <kbd>Enter</kbd> open
          </span>
          {download && <DownloadButton label="Download" order={orderFor(download)} />}
        </footer>
      )}
    </div>
  );
}

export const urlOf = ({ url }: { url: string }): string => url;
