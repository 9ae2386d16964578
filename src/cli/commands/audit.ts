import type { Command } from 'commander';
import { addCommand } from '../common.ts';
import { addReportOptions } from '../report/flags.ts';
import { addCrawlOptions, dirIfGiven } from './crawl.ts';

const EXAMPLES = [
  'audit http://localhost:8000/                                  check it; run it again after a fix',
  'audit https://example.org/ --delay 100ms --out audit.html     and write a page to send to someone',
  'audit http://localhost:8000/ --fail-on page --out audit.xml   in CI, with JUnit',
];

/** An audit always comes back to every page, once. */
const NOT_OFFERED = ['refresh', 'retryFailed', 'continuous', 'minRevisit', 'maxRevisit'];

export function registerAudit(program: Command): void {
  const command = addCommand(program, 'audit [url...]', 'crawl your own site with its assets and outside links, and report', EXAMPLES);
  addCrawlOptions(addReportOptions(command), NOT_OFFERED)
    .addHelpText(
      'after',
      '\nIt implies --assets, --check-links and --ignore-nofollow, and exits with 1 on a broken link, asset or fragment.',
    )
    .action(async (urls: string[], { json, dir, ignore, failOn, format, out, ...flags }) => {
      const { runAudit } = await import('../report/audit.ts');
      await runAudit(urls, { ...flags, dir: dirIfGiven(command) }, { dir, json, ignore, failOn, format, out });
    });
}
