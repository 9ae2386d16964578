// Real pages of 100 to 250 KB, gzipped, over TLS: what a second core adds. Only the crawler is pinned: nginx runs where it finds room.
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { makeCertificate } from '../support/certificate.ts';
import { ADDRESS, type Crawl, crawlFromNginx, writeIndex } from '../support/nginx.ts';
import type { BenchOptions } from '../support/options.ts';
import { allowedCores, dragline, inScratch } from '../support/process.ts';
import { preface, realPages } from '../support/real-pages.ts';
import { median, printTable } from '../support/table.ts';

function layOut(root: string, count: number): void {
  const pages = realPages(100_000, 250_000);
  const paths = Array.from({ length: count }, (_, n) => `/${n}.html`);
  for (const [n, path] of paths.entries()) {
    fs.writeFileSync(`${root}${path}.gz`, gzipSync(Buffer.from(preface(n, []) + pages[n % pages.length], 'latin1')));
  }
  fs.writeFileSync(`${root}/index.html.gz`, gzipSync(writeIndex(root, paths)));
}

export default async function large({ quick }: BenchOptions): Promise<void> {
  const cores = allowedCores();
  if (cores.length < 2) throw new Error('this part needs two cores');
  const runs: Crawl[][] = [[], []];
  await inScratch(async (root) => {
    layOut(root, quick ? 300 : 10_000);
    const tls = makeCertificate(root, `IP:${ADDRESS}`);
    for (let round = 0; round < (quick ? 1 : 3); round++) {
      for (const [index, crawls] of runs.entries()) {
        const pin = ['taskset', '--cpu-list', cores.slice(0, index + 1).join(',')];
        const flags = ['--ca', tls.certFile, '--delay', 0, '--connections', 16];
        crawls.push(await crawlFromNginx({ root, tls }, (url) => [...pin, ...dragline('crawl', url, ...flags)]));
      }
    }
  });

  const speed = ({ pages, seconds }: Crawl): number => pages / seconds;
  printTable(
    runs.map((crawls, index) => ({
      cores: index + 1,
      pages: median(crawls.map((crawl) => crawl.pages)),
      'pages a second': median(crawls.map(speed)),
      'pages a CPU-second': median(crawls.map((crawl) => crawl.pages / crawl.cpuSeconds)),
      'peak MiB': median(crawls.map((crawl) => crawl.peakMiB)),
      'against one core': `${median(crawls.map((crawl, round) => speed(crawl) / speed(runs[0][round]))).toFixed(2)}×`,
    })),
  );
}
