// The whole job, from a URL to a folder of Markdown: one Dragline command, beside wget2 followed by mdream's Rust engine.
import fs from 'node:fs';
import { converterCommand } from '../peers/converters.ts';
import { choosePeers, draglineCrawler } from '../peers/crawlers.ts';
import { crawlFromNginx } from '../support/nginx.ts';
import type { BenchOptions } from '../support/options.ts';
import { type Cost, inScratch } from '../support/process.ts';
import { median, printTable } from '../support/table.ts';
import { linkManuals } from '../support/two-manuals.ts';

type Job = Cost & { files: number };

const quoted = (command: string[]): string => command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');

async function runJob(root: string, command: (url: string, out: string) => string[]): Promise<Job> {
  return inScratch(async (out) => {
    const cost = await crawlFromNginx({ root }, (url) => command(url, out));
    return { ...cost, files: fs.readdirSync(out, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md')).length };
  });
}

export default async function job({ quick }: BenchOptions): Promise<void> {
  const wget2 = choosePeers(['wget2'])[0].prepare();
  const entrants: Record<string, (url: string, out: string) => string[]> = {
    'dragline crawl --format markdown': (url, out) => draglineCrawler('', '--format', 'markdown', '--out', out).prepare()(url),
    // wget2 exits with 8 after any broken link.
    'wget2, then mdream': (url, out) => [
      'sh',
      '-c',
      `${quoted(wget2(url))} || [ $? = 8 ] && ${quoted(converterCommand('rust', '.', out))}`,
    ],
  };
  const rounds = quick ? 1 : 5;
  const jobs = Object.keys(entrants).map((): Job[] => []);
  await inScratch(async (root) => {
    linkManuals(root, quick);
    for (let round = 0; round < rounds; round++) {
      for (const [i, command] of Object.values(entrants).entries()) jobs[i].push(await runJob(root, command));
    }
  });
  printTable(
    Object.keys(entrants).map((name, i) => ({
      'from URL to Markdown': name,
      files: median(jobs[i].map(({ files }) => files)),
      seconds: median(jobs[i].map(({ seconds }) => seconds)).toFixed(1),
      'CPU-seconds': median(jobs[i].map(({ cpuSeconds }) => cpuSeconds)).toFixed(1),
      'peak MiB': median(jobs[i].map(({ peakMiB }) => peakMiB)),
    })),
  );
  console.log(`Medians of ${rounds}, with no delay between requests.`);
}
