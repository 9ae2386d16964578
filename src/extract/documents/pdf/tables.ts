// Lines whose pieces stand in columns are a table. Files draw a table cell by cell, so a new row begins where the text goes back to the left.
import { cellsOf, LEADER, type Line, type Span } from './lines.ts';

interface Column {
  x: number;
  right: number;
}

/** A cell's text on one line. */
export interface Piece {
  line: Line;
  spans: Span[];
}

export interface Table {
  /** By row and column. */
  cells: Piece[][][];
  lineCount: number;
}

interface Row {
  cells: Map<Column, Piece[]>;
  /** How many of the table's lines lie in this row and those above. */
  end: number;
}

/** In ems. */
const WIDEST_ROW_GAP = 3;
const MOST_COLUMNS = 40;

const extentOf = (spans: Span[]): Column => ({
  x: spans.reduce((least, { x }) => Math.min(least, x), Infinity),
  right: spans.reduce((most, { right }) => Math.max(most, right), -Infinity),
});

class TableReader {
  readonly columns: Column[] = [];
  readonly rows: Row[] = [];
  private last: { column: Column; line: Line } | undefined;
  private lineCount = 0;

  constructor(private readonly leading: number) {}

  /** False, with nothing changed, for a line that does not fit. */
  add(line: Line): boolean {
    const cells = cellsOf(line);
    const columns = this.columnsFor(cells.map(extentOf));
    if (!columns) return false;
    // The first line of a cell is level with the cell before it, or higher.
    const isStray = columns.length === 1 && !this.columns.includes(columns[0]) && line.y > (this.last?.line.y ?? line.y) + line.size;
    if (isStray) return false;
    const beginsRow = this.beginsRow(columns[0], line);
    // Two rows of one cell would be text that happens to be narrow.
    if (beginsRow && this.rows.at(-1)?.cells.size === 1) return false;
    if (beginsRow) this.rows.push({ cells: new Map(), end: 0 });
    const row = this.rows[this.rows.length - 1];
    for (const [i, column] of columns.entries()) {
      const { x, right } = extentOf(cells[i]);
      Object.assign(column, { x: Math.min(column.x, x), right: Math.max(column.right, right) });
      if (!this.columns.includes(column)) this.columns.push(column);
      row.cells.set(column, [...(row.cells.get(column) ?? []), { line, spans: cells[i] }]);
      this.last = { column, line };
    }
    row.end = ++this.lineCount;
    return true;
  }

  private beginsRow(column: Column, line: Line): boolean {
    if (!this.last || column.x < this.last.column.x) return true;
    return column === this.last.column && line.y - this.last.line.y > 1.15 * this.leading * line.size;
  }

  /** A piece may open a new column, but may not span two. */
  private columnsFor(extents: Column[]): Column[] | null {
    const columns: Column[] = [];
    for (const extent of extents) {
      const overlapped = this.columns.filter(({ x, right }) => extent.x < right && extent.right > x);
      if (overlapped.length > 1) return null;
      columns.push(overlapped[0] ?? extent);
    }
    return this.columns.length + extents.length > 2 * MOST_COLUMNS ? null : columns;
  }
}

/** The table that begins at `first`, if there is one. `isOutside` tells the lines that no table holds, such as headings. */
export function tableAt(lines: Line[], first: number, leading: number, isOutside: (line: Line) => boolean): Table | null {
  const top = lines[first];
  if (cellsOf(top).length < 2) return null;
  const reader = new TableReader(leading);
  let lowest = top.y;
  for (let at = first; at < lines.length; at++) {
    const line = lines[at];
    const isNear = line.page === top.page && line.y - lowest < WIDEST_ROW_GAP * line.size && line.y > top.y - WIDEST_ROW_GAP * line.size;
    if (!isNear || LEADER.test(line.text) || isOutside(line) || !reader.add(line)) break;
    lowest = Math.max(lowest, line.y);
  }
  const rows = reader.rows.slice(0, reader.rows.findLastIndex(({ cells }) => cells.size > 1) + 1);
  if (rows.length < 2) return null;
  const columns = reader.columns.filter((column) => rows.some(({ cells }) => cells.has(column))).sort((a, b) => a.x - b.x);
  return { cells: rows.map(({ cells }) => columns.map((column) => cells.get(column) ?? [])), lineCount: rows[rows.length - 1].end };
}
