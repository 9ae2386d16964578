// The records that the lesson gives on a sample of the site, with how often each field was filled.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Learnt } from '../../lesson-shapes.ts';
import { formatCount, formatShare, plural, shortUrl } from '../format.ts';
import { Bar } from '../parts/labels.tsx';
import { linkWith } from '../state/route.ts';
import { Entry } from './entry.tsx';
import { lesson, revise } from './lesson.ts';

export const written = (value: unknown): string => [value ?? []].flat().join(', ');

/** The host is the same on every row. */
const pathOf = (url: string): string => shortUrl(url).replace(/^[^/]*/, '');

function coverage({ sample, pages }: Learnt): string {
  const all = `${formatCount(pages.count)}${pages.more ? ' or more' : ''}`;
  const read =
    sample.read < pages.count || pages.more ? `a sample of ${sample.read} of the ${all} pages` : `the ${plural(pages.count, 'page')}`;
  return `${plural(sample.records, 'record')} from ${read} at`;
}

/** Says how many pages gave no record, and lets the user overrule the judgement that they are of another kind. */
function PassedOver({ sample, isGuarded }: Learnt): VNode | null {
  const count = sample.read - sample.urls.length;
  const { readsAll } = lesson.value;
  if (count === 0 && !readsAll) return null;
  if (!isGuarded && !readsAll) return <span class="faint">{formatCount(count)} without the list</span>;
  return (
    <label>
      <input type="checkbox" checked={isGuarded} onChange={() => revise({ readsAll: isGuarded })} /> Skip
      {isGuarded ? ` the ${formatCount(count)}` : ' those'} built otherwise
    </label>
  );
}

export function Records({ learnt, url: open, isCurrent }: { learnt: Learnt; url: string; isCurrent: boolean }): VNode {
  const { filled, rows, sample, match } = learnt;
  const [asked, setAsked] = useState<string>();
  const lacking = filled.find(([field, count]) => field === asked && count < sample.records)?.[0];
  const shown = rows.filter(({ values }) => lacking === undefined || written(values[lacking]) === '');
  return (
    <section class="card table records" aria-label="Records" aria-busy={!isCurrent}>
      <header>
        <span>{coverage(learnt)}</span>
        <Entry aria-label="Pages to read" text={match} onEnter={(typed) => revise({ match: typed || undefined })} />
        <PassedOver {...learnt} />
      </header>
      <div class="scroller">
        <table style={{ minWidth: `${176 * (filled.length + 1)}px` }}>
          <thead>
            <tr>
              <th>Page</th>
              {filled.map(([field, count]) => (
                <th key={field}>
                  <div class="fill">
                    <bdi>{field}</bdi>
                    <Bar part={count} whole={sample.records} tone={count < sample.records ? 'warn' : 'good'} />
                    {formatShare(count, sample.records)}
                    {count < sample.records && (
                      <button
                        type="button"
                        aria-pressed={field === lacking}
                        onClick={() => setAsked(field === lacking ? undefined : field)}
                      >
                        {formatCount(sample.records - count)} empty
                      </button>
                    )}
                  </div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ url, values }, i) => (
              <tr key={`${url} ${i}`} data-row class={url === open ? 'open' : undefined}>
                <td>
                  <a class="url" href={linkWith({ url })} title="Open this page, to check or correct it">
                    {pathOf(url)}
                  </a>
                </td>
                {filled.map(([field]) => (
                  <td key={field} title={written(values[field])}>
                    <bdi>{written(values[field]) || <span class="faint">–</span>}</bdi>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {lacking === undefined && rows.length < sample.records && (
          <p class="none">Each page's first records are shown. The table will have all.</p>
        )}
      </div>
    </section>
  );
}
