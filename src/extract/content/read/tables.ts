// Tells tables of data from tables that only lay a page out.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Flag, headingLevel, Tag } from '../../flat/names.ts';

export const MAX_COLUMNS = 100;
/** Without a header, a table with larger cells is taken for layout. */
const MOST_LINES_IN_CELL = 6;
const LONGEST_CELL = 1000;
const LONGEST_LONE_CELL = 200;

/** `records` has a header, and cells that hold more than a line of Markdown can. */
export type TableKind = 'grid' | 'records' | 'layout';

export const isCell = (tag: number): boolean => tag === Tag.td || tag === Tag.th;

export function rowsOf(document: FlatDocument, table: Node): Node[] {
  const { tag, end } = document;
  const rows: Node[] = [];
  for (let section = table + 1; section < end[table]; section = end[section]) {
    for (let row = section + 1; row < end[section]; row = end[row]) if (tag[row] === Tag.tr) rows.push(row);
  }
  return rows;
}

function lineCount({ text, textStart, textEnd }: FlatDocument, cell: Node): number {
  let lines = 1;
  for (let at = textStart[cell]; at < textEnd[cell] - 1; at++) if (text.charCodeAt(at) === 10) lines++;
  return lines;
}

export function needsBlocks(document: FlatDocument, cell: Node): boolean {
  const { tag, flags, end } = document;
  if (!(flags[cell] & Flag.holdsBlock)) return false;
  for (let node = cell + 1; node < end[cell]; node++) {
    const isLongCode = tag[node] === Tag.pre && document.text.slice(document.textStart[node], document.textEnd[node]).trim().includes('\n');
    if (isLongCode || tag[node] === Tag.table || headingLevel(tag[node]) > 0) return true;
  }
  return false;
}

/** A row of `th` cells, or the first of a `thead`. */
export function isHeaderRow(document: FlatDocument, row: Node): boolean {
  const cells = document.children(row);
  return document.tag[document.parent[row]] === Tag.thead || (cells.length > 0 && document.tag[cells[cells.length - 1]] === Tag.th);
}

export function tableKind(document: FlatDocument, table: Node): TableKind {
  const { tag, end } = document;
  const rows = rowsOf(document, table);
  if (rows.length === 0 || document.attribute(table, 'role') === 'presentation') return 'layout';
  let [width, mostLines, longest] = [0, 0, 0];
  let hasLabels = false;
  let hasBlocks = false;
  for (const row of rows) {
    let cells = 0;
    for (let cell = row + 1; cell < end[row]; cell = end[cell]) {
      if (!isCell(tag[cell])) continue;
      cells++;
      hasLabels ||= tag[cell] === Tag.th;
      hasBlocks ||= needsBlocks(document, cell);
      longest = Math.max(longest, document.lengthOf(cell));
      mostLines = Math.max(mostLines, lineCount(document, cell));
    }
    width = Math.max(width, cells);
  }
  const hasHeader = rows.length > 1 && isHeaderRow(document, rows[0]);
  if (hasBlocks || width > MAX_COLUMNS || (width === 1 && mostLines > 1)) return hasHeader ? 'records' : 'layout';
  if (width === 1) return hasHeader || (rows.length > 1 && longest <= LONGEST_LONE_CELL) ? 'grid' : 'layout';
  const hasSmallCells = mostLines <= MOST_LINES_IN_CELL && longest <= LONGEST_CELL;
  return hasLabels || hasHeader || (rows.length > 1 && hasSmallCells) ? 'grid' : 'layout';
}
