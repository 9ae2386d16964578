import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Status } from '../../../store/reader.ts';
import { formatCount } from '../format.ts';
import { useKeys } from '../state/keys.ts';
import { Icon } from './icon.tsx';

/** A list stands still while it is read. The button says how far the crawl has moved on, and starts a new edition. */
export function useReload({ fetched, failed }: Status, filters: unknown[]): { edition: number; button: VNode } {
  const done = fetched + failed;
  const [edition, setEdition] = useState(0);
  const seen = useMemo(() => done, [edition, ...filters]);
  const reload = (): void => setEdition(edition + 1);
  useKeys({ r: reload });
  const button = (
    <button type="button" onClick={reload}>
      <Icon name="refresh" /> {done > seen ? `${formatCount(done - seen)} new` : 'Reload'} <kbd>r</kbd>
    </button>
  );
  return { edition, button };
}
