// Gives each row's cells their columns.
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { isCell, MAX_COLUMNS } from './tables.ts';

/** Stands for a value from above that is too long to say again. */
export const DITTO = '〃';
const LONGEST_REPEATED = 200;
/** Repeats may add this many times the size of a table's markup. */
const MOST_GROWTH = 4;
/** Even a ditto mark may come with its column's name, so a table has one at most for this many bytes of its markup. */
const BYTES_FOR_DITTO = 4;

const spanOf = (value: string | undefined): number => (value === undefined ? 1 : Math.max(1, Number.parseInt(value, 10) || 1));

export interface CellWriter {
  write(cell: Node, column: number): string;
  /** For a cell that reaches down into this row. It is null if only `DITTO` should be written. */
  repeat(cell: Node | null, column: number, written: string): string;
}

interface Spanning {
  /** None in the further columns of a wide cell. */
  cell: Node;
  written: string;
  untilRow: number;
}

/** A cell's value holds for all the rows that it spans, so each of them says it. Where it reaches over from the left, the place stays empty. */
export class Grid {
  private spanning: (Spanning | undefined)[] = [];
  private section = NO_NODE;
  private rowNumber = 0;
  private room: number;
  private dittosLeft: number;

  constructor(
    private readonly document: FlatDocument,
    table: Node,
  ) {
    this.room = MOST_GROWTH * this.sizeOf(table);
    this.dittosLeft = this.sizeOf(table) / BYTES_FOR_DITTO;
  }

  nextRow(row: Node, writer: CellWriter): string[] {
    const { document } = this;
    // No cell reaches out of its `thead` or `tbody`.
    if (document.parent[row] !== this.section) this.spanning = [];
    this.section = document.parent[row];
    const says = this.spanning.length > 0 && document.children(row).some((cell) => document.end[cell] > cell + 1);
    const cells: string[] = [];
    for (let cell = row + 1; cell < document.end[row]; cell = document.end[cell]) {
      if (!isCell(document.tag[cell])) continue;
      while (this.isTaken(cells.length)) cells.push(says ? this.fromAbove(cells.length, writer) : '');
      this.place(cell, cells, writer);
    }
    const lastTaken = says ? this.spanning.findLastIndex((_, column) => this.isTaken(column)) : -1;
    while (cells.length <= lastTaken) cells.push(this.isTaken(cells.length) ? this.fromAbove(cells.length, writer) : '');
    this.rowNumber++;
    return cells;
  }

  private place(cell: Node, cells: string[], writer: CellWriter): void {
    const { document } = this;
    const width = Math.max(1, Math.min(spanOf(document.attribute(cell, 'colspan')), MAX_COLUMNS - cells.length));
    const rowspan = document.attribute(cell, 'rowspan');
    const height = rowspan === '0' ? Number.POSITIVE_INFINITY : spanOf(rowspan);
    for (let x = 0; x < width; x++) {
      const column = cells.length;
      const written = x === 0 ? writer.write(cell, column) : '';
      cells.push(written);
      if (height > 1 && column < MAX_COLUMNS)
        this.spanning[column] = { cell: x === 0 ? cell : NO_NODE, written, untilRow: this.rowNumber + height };
    }
  }

  private isTaken(column: number): boolean {
    return column < this.spanning.length && (this.spanning[column]?.untilRow ?? 0) > this.rowNumber;
  }

  private fromAbove(column: number, writer: CellWriter): string {
    const { cell, written } = this.spanning[column] as Spanning;
    if (cell === NO_NODE) return '';
    const fits = this.document.lengthOf(cell) <= LONGEST_REPEATED && this.sizeOf(cell) <= this.room;
    if (!fits) return --this.dittosLeft < 0 ? '' : writer.repeat(null, column, written);
    this.room -= this.sizeOf(cell) + BYTES_FOR_DITTO;
    return writer.repeat(cell, column, written);
  }

  private sizeOf(element: Node): number {
    return this.document.contentEnd[element] - this.document.contentStart[element];
  }
}
