import type { FlatDocument, Node } from '../../flat/document.ts';
import { Flag, Tag, tagSet } from '../../flat/names.ts';
import type { BlockReader } from './block-reader.ts';
import { Style } from './format.ts';
import { Grid, isCell, isHeaderRow, MAX_COLUMNS, rowsOf, tableKind } from './tables.ts';

const LONGEST_ROW_AS_LINE = 400;
const TABLE_FRAME = tagSet('thead tbody tfoot tr');

/** In a table for layout, a short row of plain cells is one line. */
export function readLayoutRow(reader: BlockReader, row: Node, style: number, href: string | undefined): void {
  const { tag, flags, end } = reader.document;
  let isPlain = reader.document.lengthOf(row) <= LONGEST_ROW_AS_LINE;
  for (let node = row + 1; isPlain && node < end[row]; node++) isPlain = !(flags[node] & Flag.holdsBlock) && tag[node] !== Tag.br;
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

const cellWriter =
  ({ omitted, format, inline }: BlockReader, href: string | undefined) =>
  (cell: Node): string =>
    omitted[cell] ? '' : format.cell(inline.line(cell, 0, href));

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
  const { document, format, omitted } = reader;
  const kind = tableKind(document, table);
  if (kind === 'layout') {
    reader.readChildren(table, style, href);
    return;
  }
  readBesideCells(reader, table, style, href);
  const rows = rowsOf(document, table).filter((row) => !omitted[row] && !omitted[document.parent[row]]);
  const hasHeader = rows.length > 0 && isHeaderRow(document, rows[0]);
  if (kind === 'grid') {
    const [grid, write] = [new Grid(document), cellWriter(reader, href)];
    writeRows(reader, rows, hasHeader, (row) => grid.nextRow(row, write));
    return;
  }
  if (hasHeader) reader.add(format.paragraph(reader.inline.line(rows[0], Style.bold, href)));
  const records = rows.slice(hasHeader ? 1 : 0).map((row) => reader.nested(() => reader.readChildren(row, style, href)));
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
