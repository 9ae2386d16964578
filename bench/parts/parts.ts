// Four parts of an export against one whole, each on one core, by CPU time. The crawl is the PostgreSQL manual on each of many hosts.
import fs from 'node:fs';
import path from 'node:path';
import type { BenchOptions } from '../support/options.ts';
import { allowedCores, dragline, inScratch, launch, measure } from '../support/process.ts';
import { printTable } from '../support/table.ts';
import { isHousekeeping, type WebPlan, withWeb } from '../support/web.ts';

const MANUAL = '/usr/share/doc/postgresql-doc-15/html';
const PARTS = ['1/4', '2/4', '3/4', '4/4'];

/** Each host's copy has bytes of its own, or the archive would hold each page once. */
const serve: WebPlan['serve'] = (site, request, response) => {
  const file = path.join(MANUAL, path.basename(request.url ?? '') || 'index.html');
  if (isHousekeeping(request) || !fs.existsSync(file)) response.writeHead(404).end();
  else response.end(`${fs.readFileSync(file, 'utf8')}<!-- ${site} -->`);
};

async function exported(dir: string, fields: string, ...flags: string[]): Promise<{ cpuSeconds: number; rows: string[] }> {
  const command = dragline('export', 'pages', '--fields', fields, '--out', 'rows.jsonl', ...flags);
  const { cpuSeconds } = await measure(['taskset', '--cpu-list', String(allowedCores()[0]), ...command], dir);
  return { cpuSeconds, rows: fs.readFileSync(path.join(dir, 'rows.jsonl'), 'utf8').split('\n').slice(0, -1) };
}

async function compared(dir: string, fields: string): Promise<Record<string, string | number>> {
  const whole = await exported(dir, fields);
  const parts = [];
  for (const part of PARTS) parts.push(await exported(dir, fields, '--part', part));
  const [rows, wanted] = [parts.flatMap((part) => part.rows).sort(), whole.rows.sort()];
  if (rows.length !== wanted.length || rows.some((row, i) => row !== wanted[i])) throw new Error('The parts do not make the whole.');
  const costs = parts.map(({ cpuSeconds }) => cpuSeconds);
  return {
    fields,
    pages: wanted.length,
    'largest part': Math.max(...parts.map((part) => part.rows.length)),
    'whole, CPU s': whole.cpuSeconds.toFixed(1),
    'slowest part': Math.max(...costs).toFixed(1),
    'all four': costs.reduce((sum, cost) => sum + cost).toFixed(1),
    'speed-up': (whole.cpuSeconds / Math.max(...costs)).toFixed(1),
  };
}

export default async function parts({ quick }: BenchOptions): Promise<void> {
  if (!fs.existsSync(MANUAL)) throw new Error(`${MANUAL} is missing: apt-get install time postgresql-doc-15`);
  const hosts = quick ? 2 : 20;
  await inScratch(async (dir) => {
    await withWeb({ addresses: hosts, serve }, (web) => {
      return launch(dragline('crawl', ...web.seeds(dir, hosts), ...web.flags, '--delay', 0, '--connections', 4, '--no-trap-detection'), dir)
        .ended;
    });
    printTable([await compared(dir, 'url,title,warc'), await compared(dir, 'url,markdown')]);
  });
}
