import type { Command } from 'commander';
import type { Plan } from '../../api/plan.ts';
import { UsageError } from '../../base/errors.ts';
import { formatCount, formatSize, parseCount, parseDuration, parseSize } from '../../base/units.ts';
import { addCommand, type CommonFlags } from '../common.ts';
import { printRecord } from '../output.ts';

const FASTEST = 1e7;

function inWords(plan: Plan): Record<string, string> {
  return {
    rate: `${plan.pagesPerSecond} pages a second, ${(plan.bandwidth / 1e6).toFixed(1)} Mbit/s`,
    addresses: `at least ${formatCount(plan.addresses)} with work at all times; ${formatCount(plan.addressesWithLatency)} at this latency`,
    connections: `${formatCount(plan.connections)} in all, so that 99 requests in 100 find one free`,
    nodes: `${formatCount(plan.nodes)} of two cores, for ${plan.cores} cores of work`,
    memory: `${formatSize(plan.memory)} a node; a seen filter that forgot nothing would take ${formatSize(plan.filterMemory)}`,
    disk: `${formatSize(plan.archiveDisk)} of archive, ${formatSize(plan.storeDisk)} of store`,
  };
}

export function registerPlan(program: Command): void {
  addCommand(program, 'plan', 'work out what a crawl of this size needs', ['plan --pages 1e9 --within 30d'])
    .requiredOption('--pages <n>', 'how many pages')
    .requiredOption('--within <time>', 'how soon')
    .option('--delay <time>', 'the pause between requests to an address', '2s')
    .option('--latency <time>', 'how long a request takes', '500ms')
    .option('--page-size <size>', 'the mean size of a page, unpacked', '100KB')
    .action(async (flags: CommonFlags & Record<'pages' | 'within' | 'delay' | 'latency' | 'pageSize', string>) => {
      const job = {
        pages: parseCount(flags.pages, '--pages', 1),
        within: parseDuration(flags.within, '--within'),
        delay: parseDuration(flags.delay, '--delay'),
        latency: Math.max(1, parseDuration(flags.latency, '--latency')),
        pageSize: parseSize(flags.pageSize, '--page-size'),
      };
      if (1000 * job.pages > FASTEST * job.within) throw new UsageError('That is over ten million pages a second. Give a longer --within.');
      const plan = (await import('../../api/plan.ts')).plan(job);
      await printRecord(flags.json ? plan : inWords(plan), flags);
    });
}
