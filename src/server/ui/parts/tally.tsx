import type { VNode } from 'preact';
import type { Status } from '../../../store/reader.ts';
import { formatCount, type Tone, toneOf } from '../format.ts';
import { meaningOf } from '../reasons.ts';
import { linkTo } from '../state/route.ts';
import { Badge, Bar } from './labels.tsx';

export interface Count {
  label: string;
  count: number;
  tone: Tone;
  link: string;
}

const counts = (byLabel: Record<string, number>, rest: (label: string) => Pick<Count, 'tone' | 'link'>): Count[] =>
  Object.entries(byLabel).map(([label, count]) => ({ label, count, ...rest(label) }));

export const byStatus = ({ statuses }: Status): Count[] =>
  counts(statuses, (status) => ({ tone: toneOf(Number(status)), link: linkTo('pages', { status }) }));

export const bySkipReason = ({ skippedBy }: Status): Count[] =>
  counts(skippedBy, (reason) => ({ tone: 'quiet', link: linkTo('problems', { tab: 'skipped', reason }) }));

/** A 429 or a 5xx is already counted among the failures, as `http`. */
export function byCause(status: Status): Count[] {
  const refusals = byStatus(status).filter(({ label }) => /^4(?!29)/.test(label));
  const failures = counts(status.failedBy, (error) => ({ tone: error === 'http' ? 'bad' : 'grave', link: linkTo('pages', { error }) }));
  return [...refusals, ...failures];
}

export const totalOf = (all: Count[]): number => all.reduce((sum, { count }) => sum + count, 0);

/** Counts as bars, the largest first. Each leads to its pages. */
export function Tally({ of, explained = false }: { of: Count[]; explained?: boolean }): VNode {
  const sorted = of.toSorted((a, b) => b.count - a.count);
  return (
    <ul class={explained ? 'tally explained' : 'tally'}>
      {sorted.map(({ label, count, tone, link }) => (
        <li key={label} data-row>
          <a href={link} title={meaningOf(label)}>
            <Badge tone={tone}>{label}</Badge>
            {explained && <span>{meaningOf(label)}</span>}
            <Bar part={count} whole={sorted[0].count} tone={tone} />
            <b>{formatCount(count)}</b>
          </a>
        </li>
      ))}
    </ul>
  );
}
