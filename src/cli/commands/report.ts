import type { Command } from 'commander';
import { plural } from '../../base/units.ts';
import { addCommand } from '../common.ts';
import { addReportOptions, type ReportFlags } from '../report/flags.ts';
import { withIndexes } from './graph.ts';

const EXAMPLES = ['report', 'report --fail', 'report --fail-on fragment,no-title --out report.xml'];

export function registerReport(program: Command): void {
  const command = addCommand(program, 'report', 'list broken links, redirect chains, duplicates and faults of pages', EXAMPLES);
  command.option('--fail', 'exit with 1 if a link is broken or the crawl is unfinished');
  addReportOptions(command).action(async (flags: ReportFlags & { fail?: boolean }) => {
    const { Reporter } = await import('../report/reporter.ts');
    const reporter = new Reporter(flags, flags.fail ? ['broken'] : []);
    const report = await withIndexes(flags, (await import('../../audit/report.ts')).buildReport);
    const unfinished = `The crawl is unfinished, with ${plural(report.queued, 'URL')} queued. "dragline crawl" goes on with it.`;
    await reporter.print(report, report.queued > 0 ? unfinished : null);
  });
}
