import { decodeEntities } from '../../../scan/entities.ts';
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { squeeze } from '../../flat/head.ts';
import { Flag, Tag, tagSet } from '../../flat/names.ts';
import { isFormulaOfFractions } from './bars.ts';
import type { BlockReader } from './block-reader.ts';
import { Style } from './format.ts';
import { type CellWriter, DITTO, Grid } from './grid.ts';
import { signOfIcon } from './icons.ts';
import { Mark } from './marks.ts';
import { isCell, isHeaderRow, MAX_COLUMNS, needsBlocks, rowsOf, tableKind } from './tables.ts';

const LONGEST_ROW_AS_LINE = 400;
const LONGEST_SIGN = 80;
const UNNAMED_ICON = '[icon]';
/** A record says it again for each of its cells. */
const LONGEST_COLUMN_NAME = 200;
const TABLE_FRAME = tagSet('thead tbody tfoot tr');

/** In a table for layout, a short row of plain cells is one line. */
export function readLayoutRow(reader: BlockReader, row: Node, style: number, href: string | undefined): void {
  const { tag, flags, end } = reader.document;
  let isPlain = reader.document.lengthOf(row) <= LONGEST_ROW_AS_LINE;
  for (let node = row + 1; isPlain && node < end[row]; node++)
    isPlain = !(flags[node] & Flag.holdsBlock) && tag[node] !== Tag.br && !reader.marks.has(node, Mark.verbatim);
  if (isPlain) reader.add(reader.format.paragraph(reader.inline.line(row, style, href)));
  else reader.readChildren(row, style, href);
}

/** The caption, and whatever is misplaced between rows and cells, which a browser too shows before the table. */
function readBesideCells(reader: BlockReader, part: Node, style: number, href: string | undefined): void {
  const { tag, end } = reader.document;
  for (let child = part + 1; child < end[part]; child = end[child]) {
    if (TABLE_FRAME[tag[child]]) readBesideCells(reader, child, style, href);
    else if (!isCell(tag[child])) reader.readNode(child, style, href);
  }
  reader.endParagraph();
}

const printable = (text: string): string => squeeze(text.replace(/\p{C}/gu, ' '));

/** What a cell with no text says by a tick or an icon, as in a table of features. */
function signIn(document: FlatDocument, cell: Node): string {
  for (let node = cell; node < document.end[cell]; node++) {
    const isBox = document.tag[node] === Tag.input && /^(?:checkbox|radio)$/.test(document.attribute(node, 'type') ?? '');
    if (isBox) return document.attribute(node, 'checked') === undefined ? '☐' : '☑';
    if (document.tag[node] === Tag.a || document.tag[node] === Tag.button) return '';
    const drawn = document.tag[node] === Tag.svg ? /<title[^<>]{0,100}>([^<]{1,80})</.exec(document.sourceOf(node))?.[1] : undefined;
    const name = document.attribute(node, 'aria-label') ?? (drawn && decodeEntities(drawn, 'text')) ?? document.attribute(node, 'title');
    if (name && name.length <= LONGEST_SIGN) return printable(name);
  }
  if (document.textOf(cell).length > LONGEST_SIGN || document.linkLength[cell] > 0) return '';
  return textForScreenReaders(document, cell) || unlabelledSignIn(document, cell);
}

/** An empty cell would read as "no", so a drawing that nothing names leaves a mark. */
function unlabelledSignIn(document: FlatDocument, cell: Node): string {
  for (let node = cell + 1; node < document.end[cell]; node++) {
    const sign = signOfIcon(document, node);
    if (sign !== undefined) return sign;
  }
  const [drawing] = document.all(Tag.svg, cell);
  if (drawing === undefined) return '';
  const drawn = /<text[^<>]{0,200}>([^<]{1,80})</.exec(document.sourceOf(drawing))?.[1] ?? '';
  return printable(decodeEntities(drawn, 'text')) || UNNAMED_ICON;
}

function textForScreenReaders(document: FlatDocument, cell: Node): string {
  const element = document.find(cell, (node) => /sr-only|visually-?hidden|screen-reader/.test(document.attribute(node, 'class') ?? ''));
  return element === NO_NODE ? '' : document.textOf(element);
}

function cellWriter({ document, omitted, format, inline }: BlockReader, href: string | undefined): (cell: Node) => string {
  return (cell) => {
    if (omitted[cell]) return '';
    const runs = inline.line(cell, 0, href);
    if (runs.length > 0 || document.end[cell] === cell + 1) return format.cell(runs);
    inline.addText(signIn(document, cell), 0, href);
    return format.cell(inline.take());
  };
}

/** Each row is written as soon as it is read, so that a huge table takes little more memory than its text. */
function writeRows<Row>(reader: BlockReader, rows: Row[], hasHeader: boolean, cellsOf: (row: Row) => string[]): void {
  const header = hasHeader ? cellsOf(rows[0]) : null;
  const written: string[] = [];
  let width = header?.length ?? 0;
  for (let i = header ? 1 : 0; i < rows.length; i++) {
    const cells = cellsOf(rows[i]);
    width = Math.max(width, cells.length);
    if (cells.some(Boolean)) written.push(reader.format.row(cells));
  }
  if (written.length > 0 || header?.some(Boolean)) reader.add(reader.format.table(header, written, width));
}

export function readTable(reader: BlockReader, table: Node, style: number, href: string | undefined): void {
  const { document, omitted } = reader;
  if (isFormulaOfFractions(document, table)) {
    reader.inline.read(table, style, href);
    return;
  }
  const kind = tableKind(document, table);
  if (kind === 'layout') {
    reader.readChildren(table, style, href);
    return;
  }
  readBesideCells(reader, table, style, href);
  const rows = rowsOf(document, table).filter((row) => !omitted[row] && !omitted[document.parent[row]]);
  const hasHeader = rows.length > 0 && isHeaderRow(document, rows[0]);
  if (kind === 'grid') {
    const grid = new Grid(document, table);
    const writer: CellWriter = {
      write: cellWriter(reader, href),
      repeat: (cell, _, written) => (cell === null ? written && DITTO : written),
    };
    writeRows(reader, rows, hasHeader, (row) => grid.nextRow(row, writer));
    return;
  }
  readRecords(reader, new Grid(document, table), rows, style, href);
}

/** Each row is an item, in which each cell stands under the name of its column. A single column is named once. */
function readRecords(reader: BlockReader, grid: Grid, rows: Node[], style: number, href: string | undefined): void {
  const { document, format, inline } = reader;
  const isName = (cell: Node): boolean => document.lengthOf(cell) <= LONGEST_COLUMN_NAME;
  const hasHeader = rows.length > 0 && isHeaderRow(document, rows[0]) && document.children(rows[0]).every(isName);
  const names: string[] = [];
  const readName = (cell: Node, column: number): string => {
    names[column] = document.textOf(cell);
    return '';
  };
  if (hasHeader) names.length = grid.nextRow(rows[0], { write: readName, repeat: () => '' }).length;
  if (names.length === 1) reader.add(format.paragraph(inline.line(rows[0], Style.bold, href)));
  const nameColumn = (column: number): void => {
    if (names.length === 1 || !names[column]) return;
    inline.addText(`${names[column]}:`, Style.bold, undefined);
    inline.addText(' ', 0, undefined);
  };
  // The reader collects the blocks, so a cell's text here only says whether it is worth repeating.
  const writer: CellWriter = {
    write(cell, column) {
      const isEmpty = document.lengthOf(cell) === 0 && document.end[cell] === cell + 1;
      if (isEmpty || reader.omitted[cell]) return '';
      nameColumn(column);
      reader.readChildren(cell, style, href);
      return DITTO;
    },
    repeat(cell, column, written) {
      if (written === '') return '';
      const { lastRead } = inline;
      nameColumn(column);
      if (cell === null || needsBlocks(document, cell)) inline.addText(DITTO, style, href);
      else inline.read(cell, style, href);
      reader.endParagraph();
      inline.lastRead = lastRead;
      return written;
    },
  };
  const records = rows.slice(hasHeader ? 1 : 0).map((row) => reader.nested(() => grid.nextRow(row, writer)));
  reader.add(
    format.list(records.filter((blocks) => blocks.length > 0).map((blocks) => ({ blocks, number: undefined, isDone: undefined }))),
  );
}

const isHeaderBox = (document: FlatDocument, cell: Node): boolean =>
  document.attribute(cell, 'role') === 'columnheader' || /table-header/.test(document.attribute(cell, 'class') ?? '');

/** Rows that ARIA's roles mark, or else a style sheet's grid, whose header cells tell how wide it is. */
function rowsOfBoxes(document: FlatDocument, table: Node): Node[][] {
  const children = document.children(table);
  const roleOf = (element: Node): string | undefined => document.attribute(element, 'role');
  const rows = children.flatMap((child) => (roleOf(child) === 'rowgroup' ? document.children(child) : child));
  if (rows.every((row) => roleOf(row) === 'row')) return rows.map((row) => document.children(row));
  const width = children.findIndex((child) => !isHeaderBox(document, child));
  if (width < 2 || children.length % width !== 0) return [];
  return Array.from({ length: children.length / width }, (_, y) => children.slice(y * width, (y + 1) * width));
}

/** False if the element is no table that is made of other elements. */
export function readTableOfBoxes(reader: BlockReader, table: Node, href: string | undefined): boolean {
  const { document } = reader;
  const rows = rowsOfBoxes(document, table);
  const inCells = rows.flat().reduce((sum, cell) => sum + document.lengthOf(cell) + 2, 0);
  const fits =
    rows.length > 0 && inCells >= document.lengthOf(table) && rows.every((cells) => cells.length > 0 && cells.length <= MAX_COLUMNS);
  if (!fits || document.all(Tag.pre, table).length > 0) return false;
  const write = cellWriter(reader, href);
  writeRows(reader, rows, isHeaderBox(document, rows[0][0]), (cells) =>
    cells.map((cell) => (reader.omitted[document.parent[cell]] ? '' : write(cell))),
  );
  return true;
}
