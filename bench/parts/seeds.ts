// A list of a million sites, in no order: what it costs to take it in before the first request leaves.
import fs from 'node:fs';
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, launch, type Usage, usageOf, waitUntil } from '../support/process.ts';
import { printTable } from '../support/table.ts';
import { type WebPlan, withWeb } from '../support/web.ts';

/** A prime above any count of seeds, and a step that visits every number below it. */
const [PRIME, STEP] = [1_000_003, 7919];
const PATIENCE_SECONDS = 600;

function untilFirstRequest(count: number, dir: string): Promise<Record<string, string | number>> {
  let measure: () => Usage | null;
  let usage: Usage | null | undefined;
  const serve: WebPlan['serve'] = (_site, _request, response) => {
    usage ??= measure();
    response.end();
  };
  return withWeb({ addresses: 100, serve }, async (web) => {
    fs.writeFileSync(`${dir}/seeds.txt`, Array.from({ length: count }, (_, i) => `${web.url((i * STEP) % PRIME)}\n`).join(''));
    const began = performance.now() / 1000;
    const crawl = launch(dragline('crawl', '--seeds', 'seeds.txt', ...web.flags), dir);
    measure = () => usageOf(crawl);
    const firstRequest = waitUntil(() => usage !== undefined, 'the first request', PATIENCE_SECONDS);
    await Promise.race([crawl.ended, firstRequest]).finally(() => crawl.child.kill('SIGKILL'));
    await crawl.ended;
    if (!usage) throw new Error('the crawl ended without a request');
    return {
      seeds: count,
      'CPU-seconds': usage.cpuSeconds.toFixed(1),
      seconds: (usage.seconds - began).toFixed(1),
      'peak MiB': usage.peakMiB,
    };
  });
}

export default async function seeds({ quick }: BenchOptions): Promise<void> {
  printTable([await inScratch((dir) => untilFirstRequest(quick ? 50_000 : 1_000_000, dir))]);
}
