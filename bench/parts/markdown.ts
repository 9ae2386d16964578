// A crawled manual as a folder of Markdown: `dragline export markdown` beside Readability on jsdom with turndown.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { installPeers } from '../peers/install.ts';
import { crawlFromNginx } from '../support/nginx.ts';
import type { BenchOptions } from '../support/options.ts';
import { type Cost, dragline, inScratch, launch, measure } from '../support/process.ts';
import { printTable } from '../support/table.ts';

const MANUALS = {
  'postgresql-doc-15': '/usr/share/doc/postgresql-doc-15/html',
  'python3.11-doc': '/usr/share/doc/python3.11/html',
};
const PEER = fileURLToPath(new URL('../peers/readability-markdown.mjs', import.meta.url));

function markdownIn(folder: string): number[] {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
  return names.map((name) => fs.statSync(path.join(folder, name)).size);
}

/** Both start from nothing and end with files on disk. The peer is given the pages that the crawl found, as plain files. */
async function compare(manual: string, root: string, flags: string[], installed: string): Promise<Record<string, string | number>[]> {
  if (!fs.existsSync(root)) throw new Error(`${root} is missing: apt-get install nginx time ${manual}`);
  return inScratch(async (dir) => {
    await crawlFromNginx({ root }, (url) => dragline('crawl', url, '--dir', `${dir}/crawl`, '--delay', 0, '--connections', 8, ...flags));
    const listed = await launch(dragline('export', 'pages', '--fields', 'url,status,contentType'), dir).ended;
    const pages = listed.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
    const urls = pages.filter(({ status, contentType }) => status === 200 && contentType === 'text/html').map(({ url }) => url);
    fs.writeFileSync(`${dir}/urls.json`, JSON.stringify(urls));

    const ours = await measure(dragline('export', 'markdown', '--out', 'ours'), dir);
    const theirs = await measure([process.execPath, PEER, installed, root, 'urls.json', 'theirs'], dir);
    const rowFor = (tool: string, folder: string, cost: Cost): Record<string, string | number> => {
      const sizes = markdownIn(path.join(dir, folder));
      return {
        manual,
        tool,
        pages: sizes.length,
        'KB written': sizes.reduce((sum, size) => sum + size, 0) / 1000,
        'pages a second': (sizes.length / cost.seconds).toFixed(1),
        'pages a CPU-second': (sizes.length / cost.cpuSeconds).toFixed(1),
        'peak MiB': cost.peakMiB,
        "Dragline's lead": `${(cost.cpuSeconds / ours.cpuSeconds).toFixed(1)}×`,
      };
    };
    return [rowFor('dragline', 'ours', ours), rowFor('Readability, jsdom, turndown', 'theirs', theirs)];
  });
}

export default async function markdown({ quick }: BenchOptions): Promise<void> {
  const installed = installPeers('readability-markdown', ['@mozilla/readability@0.6', 'jsdom@26', 'turndown@7']);
  const rows = [];
  for (const [manual, root] of Object.entries(MANUALS).slice(0, quick ? 1 : undefined)) {
    rows.push(...(await compare(manual, root, quick ? ['--max-pages', '200'] : [], installed)));
  }
  printTable(rows);
}
