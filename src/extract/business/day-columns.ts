// Turns a timetable with the days across into a line for each day. In the page's text an empty cell leaves no trace, so the table or grid is asked.

import { type FlatDocument, NO_NODE, type Node } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import { plainDigits } from '../values/locale.ts';
import { ancestorsOf } from '../values/nodes.ts';
import { languageOf } from '../values/page.ts';
import { withDaysSpelt } from './day-initials.ts';
import { namesDays } from './day-words.ts';
import { phrasesOf } from './hour-phrases.ts';
import { foldHours } from './hour-spellings.ts';
import { type Token, tokenize } from './hour-tokens.ts';
import { overlaps, type TimeRange } from './time-ranges.ts';

/** Lines that stand for a stretch of the page's text. */
export interface DayColumns {
  start: number;
  end: number;
  lines: string[];
}

interface Cell {
  text: string;
  tokens: Token[];
}

const LEAST_DAYS = 3;
const MOST_COLUMNS = 16;
const MOST_ROWS = 40;
/** In characters. */
const LONGEST_HEADER = 200;
const LONGEST_ROW = 600;
const LONGEST_GRID = 3000;
const DEEPEST_CELL = 6;
const MOST_WORDS_IN_LABEL = 2;
const EMPTY: Cell = { text: '', tokens: [] };

const cellOf = (text: string): Cell => ({ text, tokens: tokenize(foldHours(text)) });
const has = ({ tokens }: Cell, ...kinds: Token['kind'][]): boolean => tokens.some(({ kind }) => kinds.includes(kind));
const hasHours = (cell: Cell): boolean => has(cell, 'time', 'always');
const isClosed = (cell: Cell): boolean => has(cell, 'closed') || /^[-‐‑–—]+$/.test(cell.text);
const rangesIn = (cell: Cell = EMPTY): TimeRange[] => phrasesOf(cell.tokens, true).flatMap(({ ranges = [] }) => ranges);
/** As in "Yoga 9:00-10:00". */
const isEvent = (cell: Cell): boolean => hasHours(cell) && cell.tokens[0].kind === 'word' && /^(?!from)\p{L}{4}/iu.test(cell.text);

/** Gives each row of a table its cells by column. One that spans several places is in each. */
function rowReader(document: FlatDocument): (row: Node) => Cell[] {
  const spanOf = (cell: Node, name: string): number => Math.max(1, Number.parseInt(document.attribute(cell, name) ?? '', 10) || 1);
  let above: { cell: Cell; rowsLeft: number }[] = [];
  return (row) => {
    const places = above.map(({ cell, rowsLeft }) => (rowsLeft > 0 ? { cell, rowsLeft: rowsLeft - 1 } : undefined));
    let column = 0;
    for (const node of document.children(row)) {
      const text = plainDigits(document.textOf(node)).trim();
      const place = { cell: cellOf(text), rowsLeft: spanOf(node, 'rowspan') - 1 };
      while (places[column]) column++;
      for (let left = spanOf(node, 'colspan'); left > 0 && column <= MOST_COLUMNS; left--) places[column++] = place;
    }
    above = Array.from(places, (place) => place ?? { cell: EMPTY, rowsLeft: 0 });
    return above.map(({ cell }) => cell);
  };
}

/** Whether a row goes on with the hours above it, and is no note, no other timetable and no other service's hours. */
function isShift(cells: Cell[], isDay: boolean[], isFirst: boolean): boolean {
  const label = isDay[0] ? EMPTY : (cells[0] ?? EMPTY);
  const isNote = cells.length > 1 && cells.every((cell) => cell === cells[0]) && has(cells[0], 'word', 'pause');
  const isOtherService = !isFirst && label.tokens.length > MOST_WORDS_IN_LABEL && !has(label, 'morning', 'afternoon', 'pause');
  // "To" is Thursday in Danish, but alone in a row it joins the times above and below.
  const isOtherHeader = cells.some((cell) => cell !== label && namesDays(cell.tokens) && has(cell, 'word', 'days'));
  return cells.length > 1 && !isNote && !isOtherService && !isOtherHeader;
}

/** Hours within those of the first row are another thing's, such as the kitchen's, also on a day that the first row leaves empty. */
function isAlongside(cells: Cell[], first: Cell[]): boolean {
  const clashes = (cell: Cell, x: number): boolean =>
    cell !== first[x] && rangesIn(cell).some((range) => overlaps(rangesIn(first[x]), range));
  return !has(cells[0], 'pause', 'closed') && cells.some(clashes);
}

/** A day whose cells are empty, or say only such things as "by appointment", has no line. */
function linesOfDay(day: Cell, column: number, shifts: Cell[][], hasLabels: boolean): string[] {
  const hours = shifts.flatMap((cells, i) => {
    const cell = cells[column] ?? EMPTY;
    if (!hasHours(cell) || cell === shifts[i - 1]?.[column]) return [];
    return hasLabels && has(cells[0], 'pause', 'closed') ? `${cells[0].text} ${cell.text}` : cell.text;
  });
  if (hours.length > 0) return [`${day.text}: ${hours.join(', ')}`];
  const said = shifts.map((cells) => cells[column] ?? EMPTY).filter(({ text }) => text !== '');
  return said.length > 0 && said.every(isClosed) ? [`${day.text}: closed`] : [];
}

/** Only a style sheet makes a grid of other elements, so a row must look like one: hours in as many cells as the header has. */
function isRowOfGrid(document: FlatDocument, row: Node, cells: Cell[], columns: number): boolean {
  const parts = document.children(row);
  const isAllCells = parts.length === columns && parts.every((part) => document.tag[part] !== Tag.br);
  return isAllCells && cells.some((cell) => hasHours(cell) || isClosed(cell));
}

/** The timetable under the first of `rows`, if that names days and each cell below can be given to one. */
function readUnderHeader(document: FlatDocument, rows: Node[]): DayColumns | null {
  const readRow = rowReader(document);
  const written = readRow(rows[0]);
  const spelt = withDaysSpelt(
    written.map(({ text }) => text),
    languageOf(document),
  );
  const heads = written.map((cell, x) => (spelt[x] === cell.text ? cell : cellOf(spelt[x])));
  const isDay = heads.map(({ tokens }) => namesDays(tokens));
  if (new Set(heads.filter((_, x) => isDay[x])).size < LEAST_DAYS) return null;
  const shifts: Cell[][] = [];
  for (const row of rows.slice(1)) {
    const cells = document.lengthOf(row) <= LONGEST_ROW ? readRow(row) : [];
    if (document.tag[row] !== Tag.tr && !isRowOfGrid(document, row, cells, heads.length)) break;
    if (!isShift(cells, isDay, shifts.length === 0)) break;
    shifts.push(cells);
  }
  const isAstray = (cell: Cell, x: number): boolean => !isDay[x] && hasHours(cell);
  const isMisaligned = shifts.some((cells) => cells.length > heads.length || cells.some(isAstray));
  const timed = shifts.flat().filter(hasHours);
  if (timed.length === 0 || isMisaligned || 2 * timed.filter(isEvent).length > timed.length) return null;
  const own = isDay[0] ? shifts : shifts.filter((cells) => !isAlongside(cells, shifts[0]));
  const days = heads.flatMap((day, x) => (isDay[x] ? linesOfDay(day, x, own, !isDay[0]) : []));
  const headings = isDay[0] ? [] : [heads[0], shifts[0][0]].filter((cell) => has(cell, 'heading')).map(({ text }) => text);
  return { start: document.textStart[rows[0]], end: document.textEnd[rows[shifts.length]], lines: [...headings, ...days] };
}

function rowsIn(document: FlatDocument, grid: Node): Node[] {
  const parts = document.children(grid);
  if (document.tag[grid] !== Tag.table) return parts;
  return parts
    .flatMap((part) => (document.tag[part] === Tag.tr ? part : document.children(part)))
    .filter((row) => document.tag[row] === Tag.tr);
}

/** What may lay out a run of text as a cell: its table, or else the small elements around it, which a style sheet may make a grid of. */
export function gridsAround(document: FlatDocument, run: Node): Node[] {
  const table = document.closest(run, (node) => document.tag[node] === Tag.table);
  if (table !== NO_NODE) return [table];
  return ancestorsOf(document, run, DEEPEST_CELL).filter((element) => document.lengthOf(element) <= LONGEST_GRID);
}

/** In the order of the page. */
export function dayColumnsIn(document: FlatDocument, grid: Node): DayColumns[] {
  const rows = rowsIn(document, grid).slice(0, MOST_ROWS);
  const mayBeHeader = (row: Node): boolean =>
    document.lengthOf(row) <= LONGEST_HEADER && document.children(row).length >= LEAST_DAYS && !/\p{Nd}/u.test(document.textOf(row));
  return rows.flatMap((row, i) => (mayBeHeader(row) ? (readUnderHeader(document, rows.slice(i)) ?? []) : []));
}
