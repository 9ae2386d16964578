// A mirror and a folder of Markdown, of many small pages and of ten times as many. Memory should stay level. PAGES sets the larger number.
import fs from 'node:fs';
import type { BenchOptions } from '../support/options.ts';
import { dragline, inScratch, launch, measure } from '../support/process.ts';
import { madeUpPage } from '../support/random.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type WebPlan, withWeb } from '../support/web.ts';

const PAGES_IN_A_FOLDER = 500;

const pathOf = (n: number): string => (n === 0 ? '/' : `/${Math.floor(n / PAGES_IN_A_FOLDER)}/${n}.html`);

/** Each page links to its children in a tree, and to some pages far away, which no cache of links can hold. */
function siteOf(pages: number): WebPlan['serve'] {
  return (_site, request, response) => {
    const n = Number(/(\d+)\.html$/.exec(request.url ?? '')?.[1] ?? 0);
    const children = [1, 2, 3, 4].map((i) => 4 * n + i).filter((child) => child < pages);
    const others = [1, 2, 3, 4].map((i) => (n * 7919 + i * 104_729) % pages);
    const links = [...children.map(pathOf), ...others.map((other) => `${pathOf(other)}#top`)];
    response.end(isHousekeeping(request) ? '' : madeUpPage(n, links));
  };
}

async function exportsOf(pages: number, dir: string): Promise<Record<string, string | number>[]> {
  await withWeb({ addresses: 1, serve: siteOf(pages) }, (web) => {
    return launch(dragline('crawl', web.url(0), ...web.flags, '--allow-private', '--delay', 0, '--connections', 16), dir).ended;
  });
  const rows = [];
  for (const what of ['mirror', 'markdown']) {
    const { peakMiB, seconds, cpuSeconds } = await measure(dragline('export', what, '--out', what), dir);
    const files = fs.readFileSync(`${dir}/${what}/.dragline-${what}`, 'utf8').split('\n').length - 1;
    rows.push({ export: what, files, 'peak MiB': peakMiB, 'files a second': files / seconds, 'files a CPU-second': files / cpuSeconds });
  }
  return rows;
}

export default async function folders({ quick }: BenchOptions): Promise<void> {
  const most = Number(process.env.PAGES ?? (quick ? 10_000 : 100_000));
  const rows = [];
  for (const pages of [most / 10, most]) rows.push(...(await inScratch((dir) => exportsOf(pages, dir))));
  printTable(rows);
}
