import type { Command } from 'commander';
import type { Imported } from '../../api/import.ts';
import { placeFlags } from '../../api/place-flags.ts';
import { formatCount, plural } from '../../base/units.ts';
import { addCommand, type CommonFlags, placeOf } from '../common.ts';
import { printJson, tell, warn } from '../output.ts';
import { progressDisplay } from '../work-progress.ts';

const LEFT_OUT = {
  known: 'for which the crawl has the same answer or a later one',
  'no body': 'marked as seen before, with the body in a file that was not given',
  'no page': 'to a request for a part or for headers alone',
  damaged: 'not matching the stated digest, or not in HTTP',
} as const;

function summaryOf({ fates, examples, cut, damagedStretches, extracts }: Imported): string[] {
  const lines = [`Imported ${plural(fates.added, 'response')}.`];
  for (const [fate, why] of Object.entries(LEFT_OUT) as [keyof typeof LEFT_OUT, string][]) {
    if (fates[fate] > 0) lines.push(`  Left out ${formatCount(fates[fate])} ${why}.`);
    if (fates[fate] > 0 && fate !== 'known') lines.push(`    For example ${examples[fate]?.slice(0, 200)}`);
  }
  if (damagedStretches > 0) lines.push(`  Passed over ${plural(damagedStretches, 'damaged place')} in the files, and any records there.`);
  if (extracts > 0)
    lines.push(`  Left out ${plural(extracts, 'extract')} of text, as in a WET file: the pages are in the matching WARC file.`);
  return [...lines, ...cut.lines().map((line) => `  ${line}`)];
}

async function runImport(files: string[], flags: CommonFlags): Promise<void> {
  const { importFiles } = await import('../../api/import.ts');
  const place = placeOf(flags);
  const imported = await importFiles(files, place, { warn, progress: progressDisplay() });
  const { fates, damagedStretches, unreadFiles } = imported;
  const hasPages = fates.added + fates.known > 0;
  const next = hasPages
    ? `Next: dragline export pages${placeFlags(place)}, or "report", "search", "serve"`
    : 'dragline: the files hold no page.';
  tell([...summaryOf(imported), next].join('\n'));
  const skipped = fates['no body'] + fates['no page'];
  if (flags.json) await printJson({ added: fates.added, known: fates.known, skipped, damaged: fates.damaged + damagedStretches });
  if (!hasPages || unreadFiles > 0) process.exitCode = 1;
}

export function registerImport(program: Command): void {
  addCommand(program, 'import <file...>', 'make a crawl of WARC or WACZ files, or add them to one', [
    'import site.warc.gz',
    'import collection.wacz warcs/ --dir docs',
  ]).action(runImport);
}
