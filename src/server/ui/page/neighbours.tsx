import type { VNode } from 'preact';
import type { Neighbour, Neighbourhood, Some } from '../../shapes.ts';
import { formatCount, plural, shortUrl } from '../format.ts';
import { Await, Empty, INDEXING } from '../parts/states.tsx';
import { useRemote } from '../state/client.ts';
import { linkToPage, withQuery } from '../state/route.ts';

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
        <text class="more" x={x + side * 14} y={rowAt(first.length)} text-anchor={anchor}>
          and {formatCount(total - first.length)} more
        </text>
      )}
    </g>
  );
}

function Picture({ incoming, outgoing }: Neighbourhood): VNode {
  if (incoming.total + outgoing.total === 0) return <Empty icon="pages" title="No links lead here or away" />;
  const height = (Math.max(incoming.first.length, outgoing.first.length) + 2) * ROW;
  const most = Math.max(1, ...[...incoming.first, ...outgoing.first].map(({ inLinks }) => inLinks));
  return (
    <figure class="neighbours">
      <header>
        <h3>Linked from {plural(incoming.total, 'page')}</h3>
        <h3>Links to {plural(outgoing.total, 'URL')}</h3>
      </header>
      <svg viewBox={`${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}`} aria-label="Neighbours in the link graph">
        <Fan of={incoming} side={-1} most={most} />
        <Fan of={outgoing} side={1} most={most} />
        <circle class="centre" r={11} />
      </svg>
      <figcaption class="faint">A larger dot has more links to it, and a red one is broken.</figcaption>
    </figure>
  );
}

export function Neighbours({ url }: { url: string }): VNode {
  return (
    <Await remote={useRemote<Neighbourhood>(withQuery('ui/neighbours', { url }))} excuse={INDEXING}>
      {(found) => <Picture {...found} />}
    </Await>
  );
}
