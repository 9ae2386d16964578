import type { VNode } from 'preact';
import type { Audit, Indexed } from '../../shapes.ts';
import { order } from '../download/jobs.ts';
import { formatCount } from '../format.ts';
import { Icon } from '../parts/icon.tsx';
import { Badge } from '../parts/labels.tsx';
import { Stale } from '../parts/reload.tsx';
import { Empty } from '../parts/states.tsx';
import { linkTo } from '../state/route.ts';
import { TAB_OF } from './findings.tsx';

const REPORTS = [
  ['html', 'Report'],
  ['csv', 'CSV'],
  ['junit', 'JUnit'],
] as const;

/** What the audit found, errors first, and the report to take away. */
export function AuditSummary({ topics, coverage, staleSince }: Audit & Indexed): VNode {
  const found = topics.filter(({ count }) => count > 0).sort((a, b) => Number(b.isError) - Number(a.isError));
  return (
    <section class="card table audit">
      <Stale since={staleSince} />
      <div class="scroller">
        {found.length === 0 && <Empty title="The audit finds nothing amiss" />}
        <ul class="tally">
          {found.map(({ topic, kind, title, advice, isError, count }) => (
            <li key={topic} data-row>
              <a href={linkTo('problems', { tab: TAB_OF[kind], topic })}>
                <Badge tone={isError ? 'bad' : 'warn'}>{isError ? 'error' : 'warning'}</Badge>
                <span>
                  {title} <small class="faint">{advice}</small>
                </span>
                <b>{formatCount(count)}</b>
              </a>
            </li>
          ))}
        </ul>
      </div>
      <footer>
        <span>{coverage}</span>
        <span class="actions">
          {REPORTS.map(([report, label]) => (
            <button key={report} type="button" onClick={() => order({ report })}>
              <Icon name="download" /> {label}
            </button>
          ))}
        </span>
      </footer>
    </section>
  );
}
