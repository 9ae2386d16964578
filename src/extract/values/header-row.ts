// Whether a table's first row heads its columns though it is made of `td` cells. Otherwise it is a label and its value, as the rest are.
import { endsInColon } from './label.ts';

export interface CellFacts {
  text: string;
  /** All its text is bold, or its markup or its row's calls it a header. */
  isSetOff: boolean;
}

/** How many rows are enough to tell by, the first included. */
export const ROWS_TO_JUDGE = 6;
export const BOLD_STYLE = /font-weight: *(?:bold|[6-9]00)/i;
/** In a class, a role or a scope. */
export const HEADER_NAME = /head(?:er|ing)?(?:[-_]?(?:row|cell))?(?: |$)|(?:^| )col$/i;

const LONGEST_HEADING = 60;
const YEAR = /^(?:19|20)\d\d$/;

const isLabel = ({ text }: CellFacts): boolean => endsInColon(text);
/** A number, perhaps with a currency or a short unit. "4G" is a name. */
const isFigure = ({ text }: CellFacts): boolean => /^[^\p{L}\d]{0,3}\d/u.test(text) && !/\p{L}{4}|\d\p{L}/u.test(text);
const areAlike = (cells: CellFacts[]): boolean =>
  cells.length > 1 && new Set(cells.map(({ text }) => text.replace(/\d[\d.,]*/g, '0'))).size === 1;
const isWording = (cell: CellFacts): boolean => /\p{L}/u.test(cell.text) && !isFigure(cell) && cell.text.length <= LONGEST_HEADING;

function standsOut(heads: CellFacts[], below: CellFacts[]): boolean {
  const named = heads.filter(({ text }) => text !== '');
  if (named.every(isLabel)) return !below.some(isLabel);
  // In a wide table the first column may be set off too.
  const values = heads.length > 2 ? below.slice(1) : below;
  return named.every(({ isSetOff }) => isSetOff) && !values.some(({ isSetOff }) => isSetOff) && !named.some(isLabel);
}

/** In rows of labels and values, the label's column and every second one would hold more labels, and not figures. */
function standsAboveFigures(heads: CellFacts[], body: CellFacts[][], column: number): boolean {
  const filled = (x: number): CellFacts[] => body.map((row) => row[x]).filter(({ text }) => text !== '');
  // One figure in the first column may be a label, such as a year.
  const holdsFigures = (x: number): boolean => filled(x).length > (x === 0 ? 1 : 0) && filled(x).every(isFigure);
  if (holdsFigures(column)) return true;
  // As in "Name | Kettle | Cup" above "Price | $9 | $3".
  const comparesItems = body.every(([label, ...values]) => areAlike(values) || (label.isSetOff && heads[0].isSetOff));
  // One row may mix its units, as "2 kg | 300 g" does, while no column keeps to one.
  const unitsRunAcross = body.some((row) => areAlike(row.slice(1))) && !heads.some((_, x) => x > 0 && areAlike(filled(x)));
  if (column === 0 && (comparesItems || (body.length > 1 && unitsRunAcross))) return false;
  const mayBePairs = heads.length % 2 === 0;
  return heads.some((_, x) => holdsFigures(x) && (x % 2 === 0 || (!mayBePairs && areAlike(filled(x)))));
}

/** The rows start with the one in question, and `column` is that of the label. */
export function headsColumns([heads, ...rest]: CellFacts[][], column: number): boolean {
  if (heads.length < 2 || rest[0]?.length !== heads.length) return false;
  const hasCorner = heads.length > 2 && heads[0].text === '' && rest[0][0].text !== '';
  const named = hasCorner ? heads.slice(1) : heads;
  if (!named.every((cell) => isWording(cell) || (heads.length > 2 && YEAR.test(cell.text)))) return false;
  // Labels below a label are not its values, however the first row is set.
  if (column === 0 && isLabel(rest[0][0])) return false;
  if (standsOut(heads, rest[0])) return true;
  const body = rest.filter((row) => row.length === heads.length);
  const startsWithLabel = heads[0].isSetOff && !heads[1].isSetOff;
  return !startsWithLabel && named.every(isWording) && !named.some(isLabel) && standsAboveFigures(heads, body, column);
}
