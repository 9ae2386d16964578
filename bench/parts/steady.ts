// Memory and open files should level off, however many hosts a crawl meets and however long it runs.
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, watch } from '../support/process.ts';
import { madeUpPage } from '../support/random.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type WebPlan, withWeb } from '../support/web.ts';

const STAGES = 5;

/** Crawls `sites` sites of `size` pages, every other one of which changes at each visit, and prints the peaks of each stage. */
async function observe(heading: string, sites: number, size: number, flags: string[]): Promise<void> {
  let served = 0;
  const links = Array.from({ length: size - 1 }, (_, n) => `/${n + 1}`);
  const serve: WebPlan['serve'] = (site, request, response) => {
    if (isHousekeeping(request)) return void response.end();
    const n = Number(request.url?.slice(1));
    served++;
    response.end(madeUpPage(n % 2 ? -served : site * size + n, links, 4));
  };
  const samples = await inScratch((dir) =>
    withWeb({ addresses: Math.min(sites, 1000), serve }, (web) =>
      watch(dragline('crawl', ...web.seeds(dir, sites), ...web.flags, ...flags), dir, () => served),
    ),
  );

  console.log(`\n${heading}`);
  const stageLength = Math.ceil(samples.length / STAGES);
  const stages = Array.from({ length: Math.ceil(samples.length / stageLength) }, (_, i) =>
    samples.slice(i * stageLength, (i + 1) * stageLength),
  );
  printTable(
    stages.map((stage) => ({
      'up to second': stage[stage.length - 1].seconds - samples[0].seconds,
      'pages so far': stage[stage.length - 1].progress,
      'most MiB': Math.max(...stage.map((sample) => sample.residentMiB)),
      'most open files': Math.max(...stage.map((sample) => sample.openFiles)),
    })),
  );
}

export default async function steady({ quick }: BenchOptions): Promise<void> {
  const [hosts, watched, time, revisit] = quick ? [1000, 50, '8s', '1s'] : [100_000, 1000, '20m', '30s'];
  await observe(`${hosts} hosts of 3 pages`, hosts, 3, ['--delay', '100ms']);
  const continuous = ['--delay', '100ms', '--continuous', '--min-revisit', revisit, '--max-time', time];
  await observe(`A continuous crawl of ${watched} hosts of 20 pages, for ${time}`, watched, 20, continuous);
}
