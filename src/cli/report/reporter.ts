// Prints a report as the flags ask, and sets the exit code.
import path from 'node:path';
import { findingsByType, type Report } from '../../audit/findings.ts';
import { renderReport } from '../../audit/formats/render.ts';
import { failuresOf, type Section, summarize } from '../../audit/formats/sections.ts';
import { ERRORS, ignoring, parseTopics, type Topic } from '../../audit/verdict.ts';
import { UsageError } from '../../base/errors.ts';
import { formatCount, plural } from '../../base/units.ts';
import { writeOutput } from '../../export/output.ts';
import { printJson, tell, warn } from '../output.ts';
import { REPORT_FORMATS, type ReportFlags } from './flags.ts';
import { printForPeople } from './terminal.ts';

type Format = NonNullable<ReportFlags['format']>;

const BY_EXTENSION: Record<string, Format> = { '.csv': 'csv', '.xml': 'junit', '.html': 'html', '.htm': 'html' };

function formatOf({ format, out, json }: ReportFlags): Format | undefined {
  if (format && json && out === undefined) throw new UsageError('--json and --format both print. Give --out too, or only one of them.');
  if (format || out === undefined) return format;
  const suggested = BY_EXTENSION[path.extname(out).toLowerCase()];
  if (!suggested) throw new UsageError(`The name ${out} suggests no format. Add --format ${REPORT_FORMATS.join('|')}.`);
  return suggested;
}

async function printFindings(report: Report): Promise<void> {
  for (const [type, rows] of Object.entries(findingsByType(report))) for (const row of rows) await printJson({ type, ...row });
}

function counted({ type, title, entries }: Section): string {
  if (type === 'broken' || type === 'malformed') return plural(entries.length, `${type} link`);
  if (type === 'fragment') return plural(entries.length, 'missing fragment');
  return `${formatCount(entries.length)} under "${title}"`;
}

/** Making one checks the flags, so that a mistake in them is not found after the crawl. */
export class Reporter {
  private readonly failOn: Topic[];
  private readonly filter: (report: Report) => Report;
  private readonly format: Format | undefined;

  constructor(
    private readonly flags: ReportFlags,
    alwaysFailOn: Topic[],
  ) {
    this.failOn = [...alwaysFailOn, ...parseTopics(flags.failOn ?? [])];
    this.filter = ignoring(flags.ignore ?? []);
    this.format = formatOf(flags);
  }

  /** `shortfall` says why the report is not the whole truth. It fails any run that can fail. */
  async print(whole: Report, shortfall: string | null): Promise<void> {
    const { flags, format, failOn } = this;
    const report = this.filter(whole);
    const canFail = failOn.length > 0;
    // A report that cannot fail still tells errors from warnings.
    const summary = summarize(report, canFail ? failOn : ERRORS, shortfall);
    const failures = canFail ? failuresOf(summary) : [];
    if (failures.length > 0 || (canFail && shortfall)) process.exitCode = 1;

    if (format) await writeOutput(await renderReport(format, summary, report), flags.out);
    if (!format || flags.out !== undefined) await (flags.json ? printFindings(report) : printForPeople(summary));
    if (shortfall) warn(shortfall);
    if (failures.length > 0) tell(`Found ${failures.map(counted).join(', ')}.`);
  }
}
