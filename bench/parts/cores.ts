// What a second core adds to an export and to the first search, on real pages of the open web.
import fs from 'node:fs';
import { crawlFromNginx, writeIndex } from '../support/nginx.ts';
import type { BenchOptions } from '../support/options.ts';
import { allowedCores, dragline, inScratch, measure } from '../support/process.ts';
import { preface, realPages } from '../support/real-pages.ts';
import { printTable } from '../support/table.ts';

const COMMANDS = { 'export markdown': dragline('export', 'markdown', '--out', 'out'), 'the first search': dragline('search', 'page') };

function layOut(root: string, count: number): void {
  const pages = realPages(50_000, 250_000);
  const paths = Array.from({ length: count }, (_, n) => `/${n}.html`);
  fs.mkdirSync(root);
  for (const [n, path] of paths.entries()) fs.writeFileSync(root + path, preface(n, []) + pages[n % pages.length], 'latin1');
  writeIndex(root, paths);
}

export default function cores({ quick }: BenchOptions): Promise<void> {
  const allowed = allowedCores();
  if (allowed.length < 2) throw new Error('this part needs two cores');
  return inScratch(async (dir) => {
    const root = `${dir}/site`;
    layOut(root, quick ? 200 : 8000);
    const { pages } = await crawlFromNginx({ root }, (url) =>
      dragline('crawl', url, '--dir', `${dir}/crawl`, '--delay', 0, '--connections', 8),
    );
    const rateOn = async (count: number, command: string[]): Promise<number> => {
      for (const made of ['out', 'crawl/index']) fs.rmSync(`${dir}/${made}`, { recursive: true, force: true });
      return pages / (await measure(['taskset', '--cpu-list', allowed.slice(0, count).join(','), ...command], dir)).seconds;
    };
    const rows = [];
    for (const [name, command] of Object.entries(COMMANDS)) {
      const [one, two] = [await rateOn(1, command), await rateOn(2, command)];
      rows.push({ 'pages a second': name, pages, 'one core': one, 'two cores': two, gain: `${(two / one).toFixed(2)}×` });
    }
    printTable(rows);
  });
}
