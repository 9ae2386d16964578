// What the dashboard may order, and what it is told of an order.
import type { ReportFormat } from '../../audit/formats/render.ts';
import type { ExportKind } from '../../export/kinds.ts';

export const TABLE_FORMATS = ['csv', 'xlsx', 'jsonl', 'parquet'] as const;
export const REPORT_FORMATS = ['html', 'csv', 'junit'] as const;

export type TableFormat = (typeof TABLE_FORMATS)[number];

/** `options` are the export's own, and `schema` among them is a schema's text. */
export interface ExportOrder {
  export: ExportKind;
  options: Record<string, string | boolean | string[]>;
  format?: TableFormat;
}

/** All the rows of one of the dashboard's lists, under the parameters with which it asks for them. */
export interface ListOrder {
  list: string;
  params: Record<string, string>;
  format?: TableFormat;
}

export type Order = ExportOrder | ListOrder | { report: ReportFormat };

export interface Download {
  id: number;
  /** The name under which it is saved. */
  name: string;
  state: 'working' | 'ready' | 'failed';
  /** How far it has come, what it holds, or why it failed. */
  detail: string;
  /** From 0 to 1, where that is known. */
  share: number | null;
  /** What the file lacks, or what looks amiss in it. */
  warnings: string[];
}

export interface Made {
  /** Such as "12 records". */
  contents: string;
  warnings: string[];
}
