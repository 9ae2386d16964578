// Checks `dragline plan`: a crawl is given the addresses and the connections that it names, and should finish on time.
import { plan } from '../../src/api/plan.ts';
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, measure } from '../support/process.ts';
import { madeUpPage, seededRandom } from '../support/random.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type WebPlan, withWeb } from '../support/web.ts';

export default async function forecast({ quick }: BenchOptions): Promise<void> {
  const job = { pages: quick ? 1000 : 15_440, within: quick ? 10_000 : 40_000, delay: 2000, latency: 500, pageSize: 1000 };
  const { pagesPerSecond, addressesWithLatency: addresses, connections } = plan(job);
  const random = seededRandom(1);
  const times: number[] = [];
  const serve: WebPlan['serve'] = (site, request, response) => {
    const n = Number(request.url?.slice(1));
    const answer = (): void => {
      if (!isHousekeeping(request)) times.push(performance.now());
      response.end(isHousekeeping(request) ? '' : madeUpPage(n * addresses + site, [`/${2 * n + 1}`, `/${2 * n + 2}`]));
    };
    setTimeout(answer, -job.latency * Math.log(1 - random()));
  };
  const flags = ['--no-sitemaps', '--concurrency', connections, '--max-pages', job.pages];
  await inScratch((dir) =>
    withWeb({ addresses, serve }, (web) => measure(dragline('crawl', ...web.seeds(dir, addresses), ...web.flags, ...flags), dir)),
  );
  // The first and the last tenth are the crawl starting and running out.
  const [from, to] = [Math.floor(times.length * 0.1), Math.floor(times.length * 0.9)];
  printTable([
    { addresses, connections, 'pages a second: planned': pagesPerSecond, measured: (1000 * (to - from)) / (times[to] - times[from]) },
  ]);
}
