// The chosen lines as plain text.
import { closest, type Line } from './layout.ts';

const ITEMS = new Set(['li', 'dt', 'dd', 'td', 'th']);

/** A tab between the cells of a row, a line break between items and rows, and an empty line between paragraphs. */
function separator(before: Line, after: Line): string {
  const [left, right] = [before, after].map((line) => closest(line.box, (box) => ITEMS.has(box.element.name)));
  if (!left || !right || left === right) return '\n\n';
  return left.parent === right.parent && left.parent?.element.name === 'tr' ? '\t' : '\n';
}

export function writeText(lines: Line[]): string {
  const written = lines.filter((line) => line.text !== '');
  return written.map((line, i) => (i === 0 ? '' : separator(written[i - 1], line)) + line.text).join('');
}
