import { stringify } from 'csv-stringify/sync';
import type { Column, Row } from '../fields.ts';

/** What a spreadsheet would run. Some skip blanks first, and some take the full-width signs for the ASCII ones. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

function cellOf(value: unknown, formulaGuard: boolean): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string') return JSON.stringify(value);
  // Databases refuse a NUL, and a spreadsheet that drops it would find the formula behind it.
  const text = value.replaceAll('\0', '\ufffd');
  return formulaGuard && FORMULA.test(text) ? `'${text}` : text;
}

export async function* csv(batches: AsyncIterable<Row[]>, columns: Pick<Column, 'name'>[], formulaGuard = true): AsyncGenerator<string> {
  const cell = (value: unknown): string => cellOf(value, formulaGuard);
  // Unquoted, a semicolon or a tab would begin a new cell in some locales, and a lone empty cell would be a blank line.
  const options = { quoted_match: /[;\t\r]/, quoted_empty: columns.length === 1 || undefined };
  yield stringify([columns.map(({ name }) => cell(name))], options);
  for await (const rows of batches) {
    yield stringify(
      rows.map((row) => columns.map(({ name }) => cell(row[name]))),
      options,
    );
  }
}
