import type { Chunks } from '../../export/output.ts';
import type { Report } from '../findings.ts';
import type { Summary } from './sections.ts';

export type ReportFormat = 'csv' | 'junit' | 'html';

export async function renderReport(format: ReportFormat, summary: Summary, { seeds }: Report): Promise<Chunks> {
  if (format === 'csv') return (await import('./csv.ts')).toCsv(summary);
  if (format === 'junit') return (await import('./junit.ts')).toJunit(summary);
  const site = seeds.length > 1 ? `${seeds[0]} and more` : (seeds[0] ?? 'a crawl');
  return (await import('./html.ts')).toHtml(summary, site);
}
