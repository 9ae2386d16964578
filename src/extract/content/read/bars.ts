// Notation that a page draws with a bar: over a text by its style, or as an empty row of the tables in which HeVeA sets a formula.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { squeeze } from '../../flat/head.ts';
import { Tag } from '../../flat/names.ts';
import { type Run, TEXT_STYLES } from './format.ts';
import { rowsOf } from './tables.ts';

export interface LineReader {
  readonly document: FlatDocument;
  addText(text: string, style: number, href: string | undefined): void;
  addWhole(text: string, style: number, href: string | undefined, source?: string): void;
  runsOf(element: Node, style: number, href: string | undefined): Run[];
}

const LONGEST_FORMULA = 1000;
/** A line over a longer text is an ornament. */
const LONGEST_OVERLINED = 12;
const COMBINING_OVERLINE = '\u0305';
const UNMARKED = /(?!\p{M})\S(?!\p{M})/gu;
/** One number or one letter. */
const NEEDS_NO_BRACKETS = /^(?:[\d.]+|\p{L})$/u;

function readOperand(line: LineReader, element: Node, style: number, href: string | undefined): void {
  const runs = line.runsOf(element, style, href);
  const text = squeeze(runs.map((run) => run.text).join(''));
  line.addText(NEEDS_NO_BRACKETS.test(text) ? text : `(${text})`, style, href);
}

export const isOverlined = (document: FlatDocument, element: Node): boolean => /overline/i.test(document.attribute(element, 'style') ?? '');

/** The line shows how far a root reaches, or stands for a mean, a negation or recurring digits. */
export function readOverlined(line: LineReader, element: Node, style: number, href: string | undefined): void {
  const { document } = line;
  const start = document.textStart[element];
  if (/[√∛∜]\s*$/.test(document.text.slice(Math.max(0, start - 2), start))) {
    readOperand(line, element, style, href);
    return;
  }
  const isNotation = document.lengthOf(element) <= LONGEST_OVERLINED;
  for (const run of line.runsOf(element, style, href)) {
    if (run.style & ~TEXT_STYLES) line.addWhole(run.text, run.style, run.href, run.source);
    else line.addText(isNotation ? run.text.replace(UNMARKED, `$&${COMBINING_OVERLINE}`) : run.text, run.style, run.href);
  }
}

export function isFraction(document: FlatDocument, table: Node): boolean {
  const rows = rowsOf(document, table);
  return rows.length === 3 && document.lengthOf(rows[1]) === 0 && /^h(?:rule|bar)$/.test(document.attribute(rows[1] + 1, 'class') ?? '');
}

export function readFraction(line: LineReader, table: Node, style: number, href: string | undefined): void {
  const [numerator, , denominator] = rowsOf(line.document, table);
  line.addText(' ', style, href);
  readOperand(line, numerator, style, href);
  line.addText('/', style, href);
  readOperand(line, denominator, style, href);
  line.addText(' ', style, href);
}

/** Nothing in it is stacked but fractions, so it can be written on one line. */
export function isFormulaOfFractions(document: FlatDocument, table: Node): boolean {
  const isDisplay = document.lengthOf(table) <= LONGEST_FORMULA && /^display\b/.test(document.attribute(table, 'class') ?? '');
  if (!isDisplay || document.all(Tag.br, table).length > 0) return false;
  const stacked = [table, ...document.all(Tag.table, table)].filter((part) => rowsOf(document, part).length > 1);
  return stacked.length > 0 && stacked.every((part) => isFraction(document, part));
}
