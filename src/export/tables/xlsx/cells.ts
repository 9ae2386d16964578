// Values as the cells of a sheet. No cell is a formula, and text is marked as text, so that a code keeps its zeros even when it is edited.
import { formatCount, plural } from '../../../base/units.ts';
import type { Column, ColumnType, Row } from '../../fields.ts';
import { Style } from './parts.ts';

const LONGEST_CELL = 32_767;
/** A spreadsheet keeps 15 digits, and turns the others into zeros. */
const LARGEST_WHOLE = 1e15;
const DAY = 86_400_000;
/** Days count from here. Before March 1900 readers disagree, since Excel takes 1900 for a leap year. */
const DAY_ZERO = Date.UTC(1899, 11, 30);
const FIRST_DAY = 61;
const WALL_TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?)?$/;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#13;', '\0': '\ufffd' };
/** What XML cannot hold is written as `_x001B_`, so text that looks like that needs its own escape. */
const ESCAPED = /[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\dA-Fa-f]{4})/g;

function escaped(text: string): string {
  return text.replace(ESCAPED, (char) => ENTITIES[char] ?? `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`);
}

/** A to Z, then AA. */
export function columnLetters(index: number): string {
  return (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

/** Null for a time that a cell cannot hold. A cell has no zone: the crawl's own times are in UTC, and a page's with a zone stay text. */
function dayNumber(text: string, type: ColumnType): number | null {
  if (type !== 'time' && !(type === 'date' && WALL_TIME.test(text))) return null;
  const day = (Date.parse(type === 'date' && text.includes('T') ? `${text}Z` : text) - DAY_ZERO) / DAY;
  return day >= FIRST_DAY ? day : null;
}

export class Cells {
  private readonly letters: string[];
  /** By column. */
  private readonly cut = new Map<string, number>();

  constructor(private readonly columns: Column[]) {
    this.letters = columns.map((_, index) => columnLetters(index));
  }

  heading(): string {
    return `<row r="1">${this.columns.map(({ name }, i) => this.text(`${this.letters[i]}1`, name, name, Style.heading)).join('')}</row>`;
  }

  /** `number` counts from 1. */
  row(row: Row, number: number): string {
    return `<row r="${number}">${this.columns.map((column, i) => this.cell(this.letters[i] + number, row[column.name], column)).join('')}</row>`;
  }

  warnings(): string[] {
    const limit = `${formatCount(LONGEST_CELL)} characters, which is all that a cell holds`;
    return Array.from(
      this.cut,
      ([name, count]) => `Cut ${plural(count, 'value')} of "${name}" at ${limit}. The other formats have no limit.`,
    );
  }

  private cell(place: string, value: unknown, { name, type }: Column): string {
    if (value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0)) return '';
    if (typeof value === 'boolean') return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
    if (typeof value === 'number' && Math.abs(value) < LARGEST_WHOLE) {
      // The general format would show twelve digits or more as 4.00638E+12.
      const style = Number.isInteger(value) ? Style.whole : Style.general;
      return `<c r="${place}" s="${style}"><v>${value}</v></c>`;
    }
    if (typeof value !== 'string') return this.text(place, JSON.stringify(value), name);
    const day = dayNumber(value, type);
    if (day === null) return this.text(place, value, name);
    return `<c r="${place}" s="${value.includes('T') ? Style.time : Style.date}"><v>${day}</v></c>`;
  }

  private text(place: string, whole: string, column: string, style = Style.text): string {
    let text = whole;
    if (text.length > LONGEST_CELL) {
      text = `${whole.slice(0, LONGEST_CELL - 1).replace(/[\ud800-\udbff]$/, '')}…`;
      this.cut.set(column, (this.cut.get(column) ?? 0) + 1);
    }
    return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;
  }
}
