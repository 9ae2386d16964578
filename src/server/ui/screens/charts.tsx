import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Overview, Sample } from '../../shapes.ts';
import { formatMoment, plural, type Tone } from '../format.ts';
import { Chart, type Series } from '../parts/chart.tsx';
import { Choices } from '../parts/controls.tsx';
import { Await } from '../parts/states.tsx';
import { useRemote } from '../state/client.ts';
import { linkWith, useRoute, withQuery } from '../state/route.ts';

const SPANS = ['1', '5', '15', '60'];
const OUTCOMES: [string, Tone][] = [
  ['2xx', 'good'],
  ['3xx', 'info'],
  ['4xx', 'warn'],
  ['5xx', 'bad'],
  ['no answer', 'grave'],
];

const doneAt = (sample: Sample | undefined): number => sample?.outcomes.reduce((sum, count) => sum + count, 0) ?? 0;

/** Turns running totals into pages a second. A polite crawl fetches less often than it is sampled, so the line averages over some delays. */
function ratesOf(samples: Sample[], delay: number): { times: number[]; total: Series[]; byOutcome: Series[] } {
  const rate = (read: (sample: Sample) => number, span = 1): number[] =>
    samples.slice(1).map((sample) => {
      const earlier = samples.findLast(({ at }) => at <= sample.at - span) ?? samples[0];
      return Math.max(0, (1000 * (read(sample) - read(earlier))) / Math.max(1, sample.at - earlier.at));
    });
  return {
    times: samples.slice(1).map(({ at }) => at),
    total: [{ label: 'pages/s', tone: 'good', values: rate(doneAt, 1 + 5 * delay) }],
    byOutcome: OUTCOMES.map(([label, tone], i) => ({ label, tone, values: rate(({ outcomes }) => outcomes[i]) })),
  };
}

function Plots({ live, past = live, delay }: { live: Sample[]; past?: Sample[]; delay: number }): VNode {
  const { times, total, byOutcome } = useMemo(() => ratesOf(past, delay), [past, delay]);
  const watched = useMemo(() => live.map(({ at }) => at), [live]);
  return (
    <div class="charts">
      <Chart title="Rate" times={times} series={total} />
      <Chart title="Frontier" times={watched} series={[{ label: 'queued', tone: 'info', values: live.map(({ queued }) => queued ?? 0) }]} />
      <Chart title="Status codes" times={times} series={byOutcome} stacked />
    </div>
  );
}

/** Live charts. When nothing has moved for as long as they reach back, they show the crawl's last stretch of work instead. */
export function Charts({ crawl }: { crawl: Overview }): VNode {
  const { minutes = '5' } = useRoute().params;
  const history = useRemote<Sample[]>(withQuery('ui/history', { minutes }), 1000);
  const still = history.value !== undefined && doneAt(history.value[0]) === doneAt(history.value.at(-1)) && crawl.status.fetched > 0;
  const { value: past } = useRemote<Sample[]>(still ? 'ui/replay' : null);
  const replayed = still && past?.length ? past : undefined;
  const spans = SPANS.map((span) => ({ label: `${span} min`, link: linkWith({ minutes: span }), chosen: span === minutes }));
  return (
    <>
      <div class="toolbar">
        <p class="faint">
          {replayed
            ? `Nothing is being fetched. Rate and status codes are those of the last ${plural(doneAt(replayed.at(-1)), 'page')}, from ${formatMoment(replayed[0].at)}.`
            : crawl.run.state !== 'unknown' && 'Live'}
        </p>
        <Choices name="Time span" look="segments" choices={spans} keyed />
      </div>
      <Await remote={history}>{(live) => <Plots live={live} past={replayed} delay={crawl.settings.delay} />}</Await>
    </>
  );
}
