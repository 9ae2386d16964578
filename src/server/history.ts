// The store keeps totals only. Charts and rates come from looking at those once a second.
import type { Status, StoredPage } from '../store/reader.ts';
import type { Sample } from './shapes.ts';

const MOST_SAMPLES = 3600;
const RATE_WINDOW = 15_000;
const REPLAY_STEPS = 60;
const UNANSWERED = 4;

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
const outcomeOf = (status: number | null): number =>
  status === null ? UNANSWERED : Math.min(3, Math.max(0, Math.floor(status / 100) - 2));

export function sampleOf({ statuses, fetched, failed, queued }: Status, at: number): Sample {
  const outcomes = [0, 0, 0, 0, 0];
  for (const [status, count] of Object.entries(statuses)) outcomes[outcomeOf(Number(status))] += count;
  outcomes[UNANSWERED] = Math.max(0, fetched + failed - sum(outcomes));
  return { at, queued, outcomes };
}

/** The samples that would have been taken while these pages were fetched. */
export function replay(pages: Pick<StoredPage, 'fetchedAt' | 'status'>[]): Sample[] {
  if (pages.length === 0) return [];
  const times = pages.map((page) => page.fetchedAt);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const step = Math.max(100, Math.ceil((last - first + 1) / Math.min(REPLAY_STEPS, Math.ceil(pages.length / 4))));
  const samples = Array.from(
    { length: Math.floor((last - first) / step) + 2 },
    (_, i): Sample => ({ at: first + i * step, queued: null, outcomes: [0, 0, 0, 0, 0] }),
  );
  for (const page of pages) for (const sample of samples) if (page.fetchedAt < sample.at) sample.outcomes[outcomeOf(page.status)]++;
  return samples;
}

export class History {
  private readonly samples: Sample[] = [];

  add(sample: Sample): void {
    if (this.samples.push(sample) > MOST_SAMPLES) this.samples.shift();
  }

  /** About `count` evenly spaced samples from `since` on. They are picked by the clock, so a chart keeps its shape as it moves. */
  since(since: number, count: number): Sample[] {
    const recent = this.samples.filter(({ at }) => at >= since);
    const step = 1000 * Math.ceil(recent.length / count);
    return step <= 1000 ? recent : recent.filter(({ at }, i) => i > 0 && Math.floor(at / step) > Math.floor(recent[i - 1].at / step));
  }

  /** Pages a second, of late. */
  rate(delay: number): number {
    const last = this.samples.at(-1);
    const first = last && this.samples.find(({ at }) => at >= last.at - RATE_WINDOW - 2 * delay);
    if (!last || !first || first === last) return 0;
    return Math.max(0, (1000 * (sum(last.outcomes) - sum(first.outcomes))) / (last.at - first.at));
  }
}
