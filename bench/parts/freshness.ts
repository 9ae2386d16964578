// A simulated web, whose pages change at random at known rates, watched for a simulated month with the default limits on revisits.
import { type History, planRevisit } from '../../src/crawl/policy/revisit.ts';
import type { BenchOptions } from '../support/options.ts';
import { seededRandom } from '../support/random.ts';
import { printTable } from '../support/table.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MONTH = 30 * DAY;

/** Gives the time of a page's next visit. */
type Schedule = (now: number, changed: boolean) => number;
/** Makes the schedule for a page. Only the proportional policy, which is there for comparison, is told the page's true rate. */
type Policy = (betweenChanges: number) => Schedule;

const learnt: Policy = () => {
  let history: History | undefined;
  return (now, changed) => {
    const plan = planRevisit(history, { now, changed, min: HOUR, max: MONTH });
    history = plan.history;
    return plan.due;
  };
};

/** `freshness` is the share of the time for which the copy of a page is the live version, averaged over the pages. */
function simulate(web: number[], policy: Policy): { requests: number; freshness: number } {
  let [requests, fresh] = [0, 0];
  for (const [page, betweenChanges] of web.entries()) {
    const random = seededRandom(page);
    const wait = (): number => -Math.log(1 - random()) * betweenChanges;
    const schedule = policy(betweenChanges);
    for (let now = 0, change = wait(), changed = false; now < MONTH; requests++) {
      const next = Math.min(schedule(now, changed), MONTH);
      fresh += Math.min(next, change) - now;
      changed = change <= next;
      while (change <= next) change += wait();
      now = next;
    }
  }
  return { requests, freshness: fresh / MONTH / web.length };
}

/** The mean time between changes of each page, spread evenly on a logarithmic scale. */
const spread = (pages: number, fastest: number, slowest: number): number[] =>
  Array.from({ length: pages }, (_, i) => fastest * (slowest / fastest) ** ((i + 0.5) / pages));

export default async function freshness({ quick }: BenchOptions): Promise<void> {
  const pages = quick ? 1000 : 10_000;
  const webs = {
    'hourly to yearly': spread(pages, HOUR, 365 * DAY),
    'daily to yearly': spread(pages, DAY, 365 * DAY),
    'every 10 minutes to monthly': spread(pages, HOUR / 6, MONTH),
    'a tenth hourly to daily, the rest rarely': [...spread(pages / 10, HOUR, DAY), ...spread(pages * 0.9, MONTH, 1000 * DAY)],
  };
  const percent = ({ freshness }: { freshness: number }): string => `${(100 * freshness).toFixed(1)}%`;
  printTable(
    Object.entries(webs).map(([name, web]) => {
      const ours = simulate(web, learnt);
      // Rounded up, so that the others never have fewer requests.
      const interval = MONTH / Math.ceil(ours.requests / web.length);
      const visitsAChange = ours.requests / web.reduce((changes, between) => changes + MONTH / between, 0);
      return {
        'pages change': name,
        'requests a page': ours.requests / web.length,
        'fresh: Dragline': percent(ours),
        'fixed interval': percent(simulate(web, () => (now) => now + interval)),
        'in proportion to the true rate': percent(simulate(web, (between) => (now) => now + between / visitsAChange)),
      };
    }),
  );
}
