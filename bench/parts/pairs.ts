// The crawl's CPU cost in three close races: a short and a long crawl against wget2, and the library against the command.
import { pathToFileURL } from 'node:url';
import { builtFile } from '../../src/base/built.ts';
import { type Crawler, choosePeers, draglineCrawler } from '../peers/crawlers.ts';
import { installedManuals, largeManuals, type Manual, withManuals } from '../support/manuals.ts';
import { type Crawl, crawlFromNginx } from '../support/nginx.ts';
import type { BenchOptions } from '../support/options.ts';
import { median, printTable } from '../support/table.ts';

const library: Crawler = {
  name: 'crawl()',
  prepare: () => (url) => {
    const program = `import { crawl } from ${JSON.stringify(pathToFileURL(builtFile('index.js')))};
      for await (const page of crawl(${JSON.stringify(url)}, { dir: 'crawl', delay: 0, connections: 16 })) page.title;`;
    return [process.execPath, '--input-type=module', '--eval', program];
  },
};

const efficiency = ({ pages, cpuSeconds }: Crawl): number => pages / cpuSeconds;

async function race(manuals: Manual[], crawlers: [Crawler, Crawler], rounds: number): Promise<Record<string, string | number>> {
  const [ours, theirs]: Crawl[][] = [[], []];
  await withManuals(manuals, async (root) => {
    const run = (crawler: Crawler): Promise<Crawl> => crawlFromNginx({ root }, crawler.prepare(), crawler.exitCodes);
    for (let round = 0; round < rounds; round++) {
      ours.push(await run(crawlers[0]));
      theirs.push(await run(crawlers[1]));
    }
  });
  const ratios = ours.map((crawl, round) => efficiency(crawl) / efficiency(theirs[round]));
  return {
    race: crawlers.map(({ name }) => name).join(' against '),
    pages: median(ours.map(({ pages }) => pages)),
    'pages a CPU-second': median(ours.map(efficiency)),
    "the other's": median(theirs.map(efficiency)),
    ratio: median(ratios).toFixed(2),
    range: `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`,
    'peak MiB': median(ours.map(({ peakMiB }) => peakMiB)),
  };
}

export default async function pairs({ quick }: BenchOptions): Promise<void> {
  const [wget2] = choosePeers(['wget2']);
  const uncompressed = draglineCrawler('dragline --compress none', '--compress', 'none');
  const short = installedManuals().slice(0, quick ? 1 : undefined);
  const rounds = quick ? 1 : 3;
  const rows = [await race(short, [uncompressed, wget2], rounds)];
  if (!quick) rows.push(await race([...short, ...largeManuals()], [uncompressed, wget2], rounds));
  rows.push(await race(short, [library, draglineCrawler('the command')], rounds));
  printTable(rows);
  console.log(`Medians of ${rounds}. A ratio is of pages a CPU-second, paired by round.`);
}
