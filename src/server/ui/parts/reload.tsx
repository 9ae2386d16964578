import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Status } from '../../../store/reader.ts';
import { formatCount, formatMoment } from '../format.ts';
import { reload, useEdition } from '../state/edition.ts';
import { Icon } from './icon.tsx';

/** The button says how far the crawl has moved on since the list with these `filters` was read. */
export function Reload({ status: { fetched, failed }, filters }: { status: Status; filters: unknown[] }): VNode {
  const done = fetched + failed;
  const seen = useMemo(() => done, [useEdition().edition, ...filters]);
  return (
    <button type="button" onClick={reload}>
      <Icon name="refresh" /> {done > seen ? `${formatCount(done - seen)} new` : 'Reload'} <kbd>r</kbd>
    </button>
  );
}

export function Stale({ since }: { since: number | undefined }): VNode | null {
  if (since === undefined) return null;
  return (
    <p class="stale" role="status">
      This is from the index of {formatMoment(since)}, and the crawl has moved on.{' '}
      <button type="button" class="link" onClick={reload}>
        Catch up
      </button>
    </p>
  );
}
