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
const LONGEST_OVERLINED = 80;
const COMBINING_OVERLINE = '\u0305';
const ONE_SHORT_WORD = /^[\p{L}\p{N}]{1,12}$/u;
/** One number or one letter. */
const NEEDS_NO_BRACKETS = /^(?:[\d.]+|\p{L})$/u;

/** Null if a picture, a formula or a note is among them. */
const textOf = (runs: Run[]): string | null =>
  runs.some((run) => run.style & ~TEXT_STYLES) ? null : squeeze(runs.map((run) => run.text).join(''));

function addRuns(line: LineReader, runs: Run[]): void {
  for (const { text, style, href, source } of runs) {
    if (style & ~TEXT_STYLES) line.addWhole(text, style, href, source);
    else line.addText(text, style, href);
  }
}

function addInBrackets(line: LineReader, runs: Run[], style: number, href: string | undefined): void {
  const text = textOf(runs);
  line.addText('(', style, href);
  if (text === null) addRuns(line, runs);
  else line.addText(text, style, href);
  line.addText(')', style, href);
}

function readOperand(line: LineReader, element: Node, style: number, href: string | undefined): void {
  const { text: all, textEnd } = line.document;
  const runs = line.runsOf(element, style, href);
  const text = textOf(runs) ?? '';
  const touchesNext = /^\S[\p{L}\p{N}]/u.test(all.slice(textEnd[element] - 1, textEnd[element] + 1));
  if (NEEDS_NO_BRACKETS.test(text) && !touchesNext) line.addText(text, style, href);
  else addInBrackets(line, runs, style, href);
}

/** Its `style` draws a line over it, and none through it. */
export function isOverlined(document: FlatDocument, element: Node): boolean {
  return !/line-through/i.test(document.attribute(element, 'style') ?? '');
}

/** The line shows how far a root reaches, or stands for a mean, a negation or recurring digits. */
export function readOverlined(line: LineReader, element: Node, style: number, href: string | undefined): void {
  const { document } = line;
  const start = document.textStart[element];
  if (/[√∛∜]\s*$/.test(document.text.slice(Math.max(0, start - 2), start))) {
    readOperand(line, element, style, href);
    return;
  }
  const runs = line.runsOf(element, style, href);
  if (document.lengthOf(element) > LONGEST_OVERLINED) addRuns(line, runs);
  else if (runs.length === 1 && ONE_SHORT_WORD.test(textOf(runs) ?? ''))
    addRuns(line, [{ ...runs[0], text: runs[0].text.replace(/\S/gu, `$&${COMBINING_OVERLINE}`) }]);
  else if (runs.length > 0) {
    line.addText('‾', style, href);
    addInBrackets(line, runs, style, href);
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
