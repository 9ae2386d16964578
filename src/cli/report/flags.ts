import { type Command, Option } from 'commander';
import { type CommonFlags, collect } from '../common.ts';

export const REPORT_FORMATS = ['csv', 'junit', 'html'] as const;

export interface ReportFlags extends CommonFlags {
  ignore?: string[];
  failOn?: string[];
  format?: (typeof REPORT_FORMATS)[number];
  out?: string;
}

/** Adds the options that `report` and `audit` share. */
export function addReportOptions(command: Command): Command {
  return command
    .option('--ignore <pattern>', 'leave out the findings about these URLs; repeatable', collect)
    .option('--fail-on <type,…>', 'also exit with 1 on these, such as page, no-title or unverified', collect)
    .addOption(new Option('--format <format>', 'print a file in this format').choices(REPORT_FORMATS))
    .option('--out <file>', 'write that file here, and print the report as usual');
}
