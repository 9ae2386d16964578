// The cells that a table's heading stands above.
import { childElements, type Element, neighbourOf, parentElement, type Text, textNodes, textOf } from '../dom.ts';
import { BOLD_STYLE, type CellFacts, HEADER_NAME, headsColumns, ROWS_TO_JUDGE } from '../values/header-row.ts';

const isCalledHeader = ({ attribs }: Element): boolean =>
  [attribs.class, attribs.role, attribs.scope].some((name) => HEADER_NAME.test(name ?? ''));
const isBold = ({ name, attribs }: Element): boolean => /^(?:b|strong|th)$/.test(name) || BOLD_STYLE.test(attribs.style ?? '');

function factsOf(row: Element): CellFacts[] {
  const isInBold = (text: Text): boolean => {
    for (let element = parentElement(text); element && element !== row.parent; element = parentElement(element))
      if (isBold(element)) return true;
    return false;
  };
  return childElements(row).map((cell) => {
    const text = textOf(cell);
    return { text, isSetOff: text !== '' && (isCalledHeader(row) || isCalledHeader(cell) || textNodes(cell).every(isInBold)) };
  });
}

/** The cells under a heading in a table's header, or null if the cell heads a row. */
export function columnUnder(cell: Element): Element[] | null {
  const row = parentElement(cell);
  const table = row?.parent?.parent;
  const heads = row ? childElements(row) : [];
  if (!row || !table || heads.length < 2) return null;
  const isMarked = parentElement(row)?.name === 'thead' || heads.every(({ name }) => name === 'th');
  // Most rows are told by the one above them, which spares a long table a pass for each.
  const above = neighbourOf(row, 'prev');
  if (!isMarked && above && childElements(above).length > 1) return null;
  const rows = childElements(table)
    .flatMap(childElements)
    .filter(({ name }) => name === 'tr');
  const [at, column] = [rows.indexOf(row), heads.indexOf(cell)];
  const cellsOf = (below: Element[]): Element[] => below.flatMap((other) => childElements(other)[column] ?? []);
  if (isMarked) return cellsOf(rows.slice(at + 1));
  // A row of one cell above the header is the table's title.
  const isFirst = rows.find((other) => childElements(other).length > 1) === row;
  if (!isFirst || !headsColumns(rows.slice(at, at + ROWS_TO_JUDGE).map(factsOf), column)) return null;
  return cellsOf(rows.slice(at + 1).filter((other) => childElements(other).length === heads.length));
}
