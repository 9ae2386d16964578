// The peak memory of the views on huge pages: a table of 18 MB as Markdown, and `learn` on forty tables of 1.8 MB.
import fs from 'node:fs';
import path from 'node:path';
import { crawlFromNginx } from '../support/nginx.ts';
import type { BenchOptions } from '../support/options.ts';
import { type Cost, dragline, inScratch, measure } from '../support/process.ts';
import { madeUpWords } from '../support/random.ts';
import { printTable } from '../support/table.ts';

/** Short cells are the worst case: the most elements for the size. */
function tablePage(seed: number, bytes: number): string {
  let html = `<!doctype html><title>Table ${seed}</title><h1>Table ${seed}</h1><table><tr><th>Number<th>Name<th>Place<th>Price<th>Stock</tr>\n`;
  for (let row = 0; html.length < bytes; row++) {
    const cells = [row, ...madeUpWords(seed * 1e6 + row, 2).split(' '), `$${(row % 977) + 1}.50`, row % 31];
    html += `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>\n`;
  }
  return `${html}</table>`;
}

export default function memory({ quick }: BenchOptions): Promise<void> {
  const [large, small] = quick ? [1.8, 0.18] : [18, 1.8];
  return inScratch(async (dir) => {
    const root = path.join(dir, 'site');
    fs.mkdirSync(root);
    fs.writeFileSync(`${root}/index.html`, tablePage(0, large * 1e6));
    await crawlFromNginx({ root }, (url) => dragline('crawl', url, '--dir', `${dir}/crawl`, '--delay', 0));
    const tables = Array.from({ length: 40 }, (_, i) => `${dir}/table-${i}.html`);
    for (const [i, file] of tables.entries()) fs.writeFileSync(file, tablePage(i + 1, small * 1e6));

    const costs: [string, Cost][] = [
      [`export markdown, a table of ${large} MB`, await measure(dragline('export', 'markdown', '--out', 'out'), dir)],
      ['extract --format markdown, the same', await measure(dragline('extract', '--format', 'markdown', `${root}/index.html`), dir)],
      [`learn, forty tables of ${small} MB`, await measure(dragline('learn', ...tables, '--out', 'schema.json'), dir)],
    ];
    printTable(costs.map(([command, { peakMiB, cpuSeconds }]) => ({ command, 'peak MiB': peakMiB, 'CPU-seconds': cpuSeconds.toFixed(1) })));
  });
}
