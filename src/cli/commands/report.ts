import type { Command } from 'commander';
import { formatCount, plural } from '../../base/units.ts';
import type { BrokenLink, Report } from '../../graph/report.ts';
import { addCommand, type CommonFlags } from '../common.ts';
import { paint, printable, printJson, printLine, tell, warn } from '../output.ts';
import { withIndexes } from './graph.ts';

const URLS_UNDER_AN_ENTRY = 10;

function under(label: string, urls: string[]): string[] {
  const lines = urls.slice(0, URLS_UNDER_AN_ENTRY).map((url) => `    ${label} ${url}`);
  return urls.length > lines.length ? [...lines, `    and ${formatCount(urls.length - lines.length)} more, which --json lists`] : lines;
}

function describeBroken({ url, status, error, external, linkedFrom }: BrokenLink): string[] {
  return [`${error ?? status} ${url}${external ? ' (external)' : ''}`, ...under('on', linkedFrom)];
}

async function printForPeople({ broken, redirectChains, sitemapOnly, duplicates }: Report): Promise<void> {
  const sections = {
    'Broken links': broken.map(describeBroken),
    'Redirect chains': redirectChains.map(({ url, hops, loop }) => [loop ? `${url} (a loop)` : url, ...under('to', hops)]),
    'Pages known only from a sitemap': sitemapOnly.map((url) => [url]),
    'Pages with duplicates': duplicates.map(({ url, copies }) => [url, ...under('again at', copies)]),
  };
  for (const [heading, entries] of Object.entries(sections)) {
    await printLine(paint('bold', `${heading}: ${entries.length > 0 ? formatCount(entries.length) : 'none'}`));
    for (const line of entries.flat()) await printLine(`  ${printable(line)}`);
  }
}

async function printFindings({ broken, redirectChains, sitemapOnly, duplicates }: Report): Promise<void> {
  const findings = { broken, redirectChain: redirectChains, sitemapOnly: sitemapOnly.map((url) => ({ url })), duplicates };
  for (const [type, rows] of Object.entries(findings)) for (const row of rows) await printJson({ type, ...row });
}

export function registerReport(program: Command): void {
  addCommand(program, 'report', 'list broken links, redirect chains, unlinked pages and duplicates', ['report', 'report --fail'])
    .option('--fail', 'exit with 1 if a link is broken or the crawl is unfinished')
    .action(async (flags: CommonFlags & { fail?: boolean }) => {
      const report = await withIndexes(flags, (await import('../../graph/report.ts')).buildReport);
      if (flags.fail && (report.broken.length > 0 || report.queued > 0)) process.exitCode = 1;
      await (flags.json ? printFindings(report) : printForPeople(report));
      if (report.queued > 0)
        warn(`The crawl is unfinished, with ${plural(report.queued, 'URL')} queued. "dragline crawl" goes on with it.`);
      if (flags.fail && report.broken.length > 0) tell(`Found ${plural(report.broken.length, 'broken link')}.`);
    });
}
