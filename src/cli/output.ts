// Results on standard output: JSON Lines, or tables for people.
import { once } from 'node:events';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
const WIDEST_CELL = 100;
const BAR_WIDTH = 24;

let isStatusShown = false;

export function paint(style: keyof typeof STYLES, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && !process.env.NO_COLOR ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/** Crawled text may hold escape sequences and direction overrides, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+/g, ' ');
}

/** Waits while the reader is behind, so that long output takes no memory. */
export async function printLine(line: string): Promise<void> {
  if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
}

export function printJson(value: unknown): Promise<void> {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return printLine(JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped));
}

/** The bar takes the room that the line leaves. */
export function withBar(line: string, share: number): string {
  const width = Math.min(BAR_WIDTH, (process.stderr.columns || 80) - line.length - 2);
  if (width < 4) return line;
  const filled = Math.round(width * share);
  return `${paint('cyan', '━'.repeat(filled), process.stderr)}${paint('dim', '─'.repeat(width - filled), process.stderr)} ${line}`;
}

/** A line on the terminal that the next one, or any message, replaces. It is cut at the terminal's edge, since a wrapped line would stay. */
export function showStatus(line: string): void {
  if (line || isStatusShown) process.stderr.write(`\r\x1b[K\x1b[?7l${line}\x1b[?7h`);
  isStatusShown = line !== '';
}

/** A message for the user, on standard error. */
export function tell(message: string): void {
  showStatus('');
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}

export function warn(message: string): void {
  showStatus('');
  process.stderr.write(`${paint('yellow', 'warning:', process.stderr)} ${printable(message)}\n`);
}

function cell(value: unknown): string {
  if (value === null || value === undefined) return '-';
  return printable(typeof value === 'object' ? JSON.stringify(value) : String(value));
}

/** One JSON object a line with `--json`; an aligned table on a terminal; tab-separated cells in a pipe. */
export async function printRows(rows: object[], { json }: { json?: boolean }): Promise<void> {
  if (json) {
    for (const row of rows) await printJson(row);
    return;
  }
  if (rows.length === 0) return;
  const names = Object.keys(rows[0]);
  const table = rows.map((row) => names.map((name) => cell((row as Record<string, unknown>)[name])));
  if (!process.stdout.isTTY) {
    for (const cells of table) await printLine(cells.join('\t'));
    return;
  }
  const widths = names.map((name, i) =>
    Math.min(
      WIDEST_CELL,
      table.reduce((most, cells) => Math.max(most, cells[i].length), name.length),
    ),
  );
  const aligned = (cells: string[]): string =>
    cells
      .map((text, i) => text.padEnd(widths[i]))
      .join('  ')
      .trimEnd();
  await printLine(paint('bold', aligned(names)));
  for (const cells of table) await printLine(aligned(cells));
}

/** One object: a JSON line, or a name and its value on each line. */
export async function printRecord(record: object, { json }: { json?: boolean }): Promise<void> {
  if (json) return printJson(record);
  const entries = Object.entries(record).filter(([, value]) => value !== null && value !== undefined);
  const width = Math.max(...entries.map(([name]) => name.length));
  for (const [name, value] of entries) await printLine(`${paint('bold', name.padEnd(width))}  ${cell(value)}`);
}
