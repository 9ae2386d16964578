import type { VNode } from 'preact';
import type { Linked, Neighbour, Neighbourhood, Some } from '../../shapes.ts';
import { formatCount, plural, shortUrl } from '../format.ts';
import { Choices } from '../parts/controls.tsx';
import { Badge, Outcome, PageLink } from '../parts/labels.tsx';
import { Stale } from '../parts/reload.tsx';
import { Await, Empty, INDEXING } from '../parts/states.tsx';
import { type Column, Table, urlOf } from '../parts/table.tsx';
import { useReloaded } from '../state/edition.ts';
import { useList } from '../state/list.ts';
import { linkToPage, linkWith, useRoute } from '../state/route.ts';

const WIDTH = 600;
const ROW = 30;
/** From the page in the middle to each column of neighbours. */
const REACH = 104;
const LONGEST_LABEL = 27;

function labelOf({ title, url }: Neighbour): string {
  const letters = [...(title || shortUrl(url))];
  if (letters.length <= LONGEST_LABEL) return letters.join('');
  return title ? `${letters.slice(0, LONGEST_LABEL - 1).join('')}…` : `…${letters.slice(1 - LONGEST_LABEL).join('')}`;
}

/** `side` is -1 for the left and 1 for the right. */
function Fan({ of: { first, total }, side, most }: { of: Some<Neighbour>; side: number; most: number }): VNode {
  const x = side * REACH;
  const anchor = side < 0 ? 'end' : 'start';
  const rowAt = (i: number): number => (i - (first.length - 1) / 2) * ROW;
  return (
    <g class={side < 0 ? 'info' : 'good'}>
      {first.map((neighbour, i) => (
        <g key={neighbour.url} class={neighbour.broken ? 'neighbour bad' : 'neighbour'}>
          <path d={`M0 0C${x / 2} 0 ${x / 2} ${rowAt(i)} ${x} ${rowAt(i)}`} />
          <a href={linkToPage(neighbour.url)}>
            <title>{`${neighbour.url}\nLinked from ${plural(neighbour.inLinks, 'page')}`}</title>
            <circle cx={x} cy={rowAt(i)} r={3 + (5 * Math.log1p(neighbour.inLinks)) / Math.log1p(most)} />
            <text x={x + side * 14} y={rowAt(i)} text-anchor={anchor}>
              {labelOf(neighbour)}
            </text>
          </a>
        </g>
      ))}
      {total > first.length && (
        <a href={linkWith({ links: side < 0 ? 'in' : 'out' })}>
          <text class="more" x={x + side * 14} y={rowAt(first.length)} text-anchor={anchor}>
            and {formatCount(total - first.length)} more
          </text>
        </a>
      )}
    </g>
  );
}

function Picture({ incoming, outgoing }: Neighbourhood): VNode {
  if (incoming.total + outgoing.total === 0) {
    return (
      <Empty icon="pages" title="No links between pages lead here or away">
        For a broken picture, script or outside link, <a href={linkWith({ view: 'findings' })}>Findings</a> has the pages that hold it.
      </Empty>
    );
  }
  const height = (Math.max(incoming.first.length, outgoing.first.length) + 2) * ROW;
  const most = Math.max(1, ...[...incoming.first, ...outgoing.first].map(({ inLinks }) => inLinks));
  return (
    <figure class="neighbours">
      <svg viewBox={`${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}`} aria-label="Neighbours in the link graph">
        <Fan of={incoming} side={-1} most={most} />
        <Fan of={outgoing} side={1} most={most} />
        <circle class="centre" r={11} />
      </svg>
      <figcaption class="faint">
        Links lead from the left to the right. A larger dot has more links to it, and a red one is broken.
      </figcaption>
    </figure>
  );
}

const COLUMNS: Column<Linked>[] = [
  {
    title: 'Status',
    width: 110,
    cell: (page) => ((page.status ?? page.error) ? <Outcome {...page} /> : <Badge tone="quiet">not fetched</Badge>),
  },
  { title: 'Page', cell: (page) => <PageLink {...page} /> },
];

function AllLinks({ url, incoming }: { url: string; incoming: boolean }): VNode {
  const list = useList<Linked>('ui/links', { url, incoming: Number(incoming) });
  return <Table list={list} columns={COLUMNS} keyOf={urlOf} excuse={INDEXING} empty={<Empty icon="pages" title="No links" />} />;
}

export function Neighbours({ url }: { url: string }): VNode {
  const { links } = useRoute().params;
  const found = useReloaded<Neighbourhood>('ui/neighbours', { url });
  const choices = [
    { label: 'Picture', id: undefined },
    { label: 'Linked from', id: 'in', count: found.value?.incoming.total },
    { label: 'Links to', id: 'out', count: found.value?.outgoing.total },
  ].map(({ id, ...choice }) => ({ ...choice, link: linkWith({ links: id }), chosen: id === links }));
  return (
    <div class="panes">
      <Choices name="Links" look="segments" choices={choices} />
      {!links && <Stale since={found.value?.staleSince} />}
      {links ? (
        <AllLinks url={url} incoming={links === 'in'} />
      ) : (
        <Await remote={found} excuse={INDEXING}>
          {(neighbours) => <Picture {...neighbours} />}
        </Await>
      )}
    </div>
  );
}
