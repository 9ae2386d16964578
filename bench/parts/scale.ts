// Millions of waiting URLs: every page links to a hundred new ones. Memory and speed should stay flat, and a restart quick.
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, launch, waitUntil, watch } from '../support/process.ts';
import { madeUpPage, madeUpWords } from '../support/random.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type Web, type WebPlan, withWeb } from '../support/web.ts';

const SITES = 2000;
const LINKS = 100;

/** As on the real web, nine links in ten stay on their site, and close together. */
function pageOfLinks(serial: number, web: Web): string {
  const stem = `/${madeUpWords(serial, 3).replaceAll(' ', '/')}-${serial.toString(36)}`;
  const link = (i: number): string => (i < LINKS / 10 ? web.url(((serial * 10 + i) * 7919) % SITES, `${stem}-${i}`) : `${stem}-${i}`);
  return madeUpPage(
    serial,
    Array.from({ length: LINKS }, (_, i) => link(i)),
  );
}

function crawlUntil(pages: number, dir: string): Promise<Record<string, string | number>> {
  let [requests, served] = [0, 0];
  let pageAt: (serial: number) => string;
  const serve: WebPlan['serve'] = (_site, request, response) => {
    requests++;
    response.end(isHousekeeping(request) ? '' : pageAt(++served));
  };

  return withWeb({ addresses: 100, serve }, async (web) => {
    pageAt = (serial) => pageOfLinks(serial, web);
    // The name server knows only these sites, so the open scope leads nowhere else.
    const flags = [...web.flags, '--scope', 'any', '--allow-private', '--delay', 0, '--connections', 8];
    const samples = await watch(dragline('crawl', web.url(0), ...flags, '--max-pages', pages), dir, () => served);
    const { queued } = JSON.parse(await launch(dragline('status', '--json'), dir).ended);

    const [before, began] = [requests, performance.now()];
    const resumed = launch(dragline('crawl', '--max-pages', 2 * pages), dir);
    await Promise.race([resumed.ended, waitUntil(() => requests > before, 'the crawl to resume')]).finally(() =>
      resumed.child.kill('SIGKILL'),
    );
    const resume = performance.now() - began;
    await resumed.ended;

    const last = samples[samples.length - 1];
    const speedIn = (quarter: number): number => {
      const [from, to] = [quarter - 1, quarter].map((end) => samples.find(({ progress }) => progress >= (end * pages) / 4) ?? last);
      return (to.progress - from.progress) / (to.seconds - from.seconds) || 0;
    };
    return {
      waiting: queued,
      'peak MiB': last.peakMiB,
      'CPU-seconds': last.cpuSeconds,
      'pages a second, 2nd quarter': speedIn(2),
      'last quarter': speedIn(4),
      'resume, ms': resume,
    };
  });
}

export default async function scale({ quick }: BenchOptions): Promise<void> {
  const rows = [];
  for (const waiting of quick ? [300_000] : [3_000_000, 30_000_000]) rows.push(await inScratch((dir) => crawlUntil(waiting / LINKS, dir)));
  printTable(rows);
}
