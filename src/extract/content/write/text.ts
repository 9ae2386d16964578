// Plain text: an empty line between paragraphs, a line break between items and rows, and a tab between cells.
import { type Format, type Run, Style } from '../read/format.ts';

function textOf({ text, style }: Run): string {
  if (style < Style.formula) return text;
  if (style & Style.formula) return `$${text}$`;
  if (style & Style.displayFormula) return `$$${text}$$`;
  return style & Style.footnote ? `[${text}]` : '';
}

function line(runs: Run[]): string {
  let text = '';
  for (const run of runs) text += textOf(run);
  const hasGaps = runs.some((run) => run.hasSigns && (run.style & Style.picture || run.text.includes('\n')));
  return hasGaps
    ? text
        .replace(/ {2,}/g, ' ')
        .replace(/ ?\n ?/g, '\n')
        .replace(/\n{3,}/g, '\n\n')
        .trim()
    : text;
}

const row = (cells: string[]): string => cells.join('\t').trimEnd();

export const TEXT: Format = {
  paragraph: line,
  heading: (_, runs) => line(runs),
  code: (code) => code,
  rule: () => '',
  quote: (blocks, alert) => (alert && blocks.length > 0 ? [alert[0] + alert.slice(1).toLowerCase(), ...blocks] : blocks).join('\n\n'),
  list: (items) => items.map(({ blocks, isDone }) => (isDone === undefined ? '' : isDone ? '[x] ' : '[ ] ') + blocks.join('\n')).join('\n'),
  footnote: (label, blocks) => `[${label}] ${blocks.join('\n\n')}`,
  cell: line,
  row,
  table: (header, rows) => (header?.some(Boolean) ? [row(header), ...rows] : rows).join('\n'),
};
