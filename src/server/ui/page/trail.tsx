import type { VNode } from 'preact';
import type { State } from '../../../store/reader.ts';
import type { PageRow } from '../../shapes.ts';
import { AddDialog } from '../control/add-dialog.tsx';
import { show } from '../parts/dialogs.tsx';
import { UrlLink } from '../parts/labels.tsx';
import { meaningOf } from '../reasons.ts';

export interface Why {
  url: string;
  state: State | 'unknown';
  reason: string | null;
  detail: string | null;
  depth: number | null;
  chain: string[];
}

export const VERDICTS: Record<Why['state'], string> = {
  fetched: 'It was fetched.',
  queued: 'It waits in the queue.',
  failed: 'It failed.',
  skipped: 'It was skipped.',
  unknown: 'No link to it has been found.',
};

/** What became of a URL, and the links that led to it from a seed. */
export function Trail({ why: { url, state, reason, detail, chain }, page }: { why: Why; page?: PageRow }): VNode {
  const target = page?.redirect ?? page?.duplicateOf;
  return (
    <>
      <div class="verdict">
        <strong>
          {VERDICTS[state]} {reason && `${meaningOf(reason) || reason}.`}
        </strong>
        {detail && <code>{detail}</code>}
        {target && (
          <p>
            {page?.redirect ? 'It redirects to' : 'It repeats'} <UrlLink url={target} />
          </p>
        )}
        {(state === 'unknown' || reason === 'scope' || reason === 'removed') && (
          <button type="button" onClick={() => show(<AddDialog urls={url} />)}>
            Add it as a seed
          </button>
        )}
      </div>
      {chain.length > 0 && <h3>How the crawl got here</h3>}
      <ol class="trail">
        {chain.map((link, hop) => (
          <li key={link}>
            <small>{hop === 0 ? 'Start' : `Step ${hop}`}</small>
            <UrlLink url={link} />
          </li>
        ))}
      </ol>
    </>
  );
}
