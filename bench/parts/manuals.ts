// Real manuals from Debian's packages, served by nginx on loopback, crawled and saved by Dragline and its peers.
import { type Crawler, choosePeers, draglineCrawler } from '../peers/crawlers.ts';
import { installedManuals, withManuals } from '../support/manuals.ts';
import { type Crawl, crawlFromNginx } from '../support/nginx.ts';
import type { BenchOptions } from '../support/options.ts';
import { median, printTable } from '../support/table.ts';

interface Entrant extends Crawler {
  command(url: string): string[];
  crawls: Crawl[];
}

function enter(crawler: Crawler): Entrant[] {
  try {
    return [{ ...crawler, command: crawler.prepare(), crawls: [] }];
  } catch (error) {
    console.error(`Leaving out ${crawler.name}: ${error instanceof Error ? error.message : error}`);
    return [];
  }
}

const efficiency = ({ pages, cpuSeconds }: Crawl): number => pages / cpuSeconds;

export default async function manuals({ quick, peers }: BenchOptions): Promise<void> {
  const ours = [draglineCrawler('dragline'), draglineCrawler('dragline --compress none', '--compress', 'none')];
  const entrants = [...ours, ...choosePeers(peers)].flatMap(enter);
  const rounds = quick ? 1 : 3;
  await withManuals(installedManuals().slice(0, quick ? 1 : undefined), async (root) => {
    // Each round runs everyone once, so that a machine that slows down slows them all.
    for (let round = 0; round < rounds; round++) {
      for (const { command, exitCodes, crawls } of entrants) crawls.push(await crawlFromNginx({ root }, command, exitCodes));
    }
  });

  const lead = (one: Entrant, crawls: Crawl[]): string =>
    `${median(crawls.map((crawl, round) => efficiency(one.crawls[round]) / efficiency(crawl))).toFixed(2)}×`;
  printTable(
    entrants.map(({ name, crawls }) => ({
      crawler: name,
      pages: median(crawls.map((crawl) => crawl.pages)),
      'pages a second': median(crawls.map((crawl) => crawl.pages / crawl.seconds)),
      'pages a CPU-second': median(crawls.map(efficiency)),
      'peak MiB': median(crawls.map((crawl) => crawl.peakMiB)),
      "Dragline's lead": lead(entrants[0], crawls),
      uncompressed: lead(entrants[1], crawls),
    })),
  );
  console.log(`Medians of ${rounds}. A lead is in pages a CPU-second, paired by round.`);
}
