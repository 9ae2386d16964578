// Tells tables of data from tables that only lay a page out, and reads the first kind as a grid.
import { type Box, isBox, isHeading } from './layout.ts';

const MAX_COLUMNS = 100;
const MAX_LINES_IN_CELL = 6;

const boxesIn = (box: Box): Box[] => box.parts.filter(isBox);

function rowsOf(table: Box): Box[] {
  return boxesIn(table)
    .flatMap(boxesIn)
    .filter((box) => box.element.name === 'tr');
}

function needsBlocks(box: Box): boolean {
  return boxesIn(box).some((inner) => ['table', 'pre'].includes(inner.element.name) || isHeading(inner) || needsBlocks(inner));
}

export function isDataTable(box: Box): boolean {
  if (box.element.name !== 'table' || box.element.attribs.role === 'presentation') return false;
  const rows = rowsOf(box).map(boxesIn);
  const cells = rows.flat();
  if (rows.some((row) => row.length > MAX_COLUMNS) || cells.some(needsBlocks)) return false;
  const hasHeader = cells.some((cell) => cell.element.name === 'th');
  const isGrid = rows.some((row) => row.length > 1);
  if (hasHeader && isGrid) return true;
  return cells.every((cell) => cell.end - cell.start <= (isGrid ? MAX_LINES_IN_CELL : 1)) && (hasHeader || (isGrid && rows.length > 1));
}

const spanOf = (value: string | undefined): number => Math.max(1, Number.parseInt(value ?? '', 10) || 1);

/** The cells by row and column, with null where a cell reaches over from the left or from above. */
export function gridOf(table: Box): (Box | null)[][] {
  const takenUntilRow: number[] = [];
  return rowsOf(table).map((row, y) => {
    const cells: (Box | null)[] = [];
    for (const cell of boxesIn(row)) {
      while (takenUntilRow[cells.length] > y) cells.push(null);
      const { colspan, rowspan } = cell.element.attribs;
      const width = Math.max(1, Math.min(spanOf(colspan), MAX_COLUMNS - cells.length));
      for (let x = 0; x < width; x++) {
        if (cells.length < MAX_COLUMNS) takenUntilRow[cells.length] = y + spanOf(rowspan);
        cells.push(x === 0 ? cell : null);
      }
    }
    return cells;
  });
}
