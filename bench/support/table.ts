import { formatCount } from '../../src/base/units.ts';

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Prints rows as a Markdown table. Numbers are rounded to whole ones; pass a string for anything finer. */
export function printTable(rows: Record<string, string | number>[]): void {
  const names = Object.keys(rows[0]);
  const cells = rows.map((row) => names.map((name) => (typeof row[name] === 'number' ? formatCount(row[name]) : row[name])));
  const widths = names.map((name, i) => Math.max(3, name.length, ...cells.map((row) => row[i].length)));
  for (const row of [names, widths.map((width) => '-'.repeat(width)), ...cells]) {
    console.log(`| ${row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join(' | ')} |`);
  }
}
