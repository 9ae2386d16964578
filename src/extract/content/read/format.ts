// What the reader of a page hands to a writer. Each method gives a block's text, or nothing if the block is empty.
import type { Node } from '../../flat/document.ts';
import type { AlertKind } from './alerts.ts';

/** The first three may be combined with each other and with one of the rest. */
export enum Style {
  bold = 1 << 0,
  italic = 1 << 1,
  struck = 1 << 2,
  code = 1 << 3,
  formula = 1 << 4,
  displayFormula = 1 << 5,
  picture = 1 << 6,
  footnote = 1 << 7,
}
export const EMPHASIS: number = Style.bold | Style.italic | Style.struck;
export const TEXT_STYLES: number = EMPHASIS | Style.code;

/** Text in one style, in which a line feed is a break. Of a formula it is the TeX, of a picture the alt text, of a footnote the label. */
export interface Run {
  text: string;
  style: number;
  /** As the page has it. */
  href: string | undefined;
  /** False if the text is known to have no break, and no sign that Markdown or TeX would read. */
  hasSigns: boolean;
  /** A picture's address. */
  source: string | undefined;
}

export interface ListItem {
  blocks: string[];
  /** In an ordered list. */
  number: number | undefined;
  /** In a list that counts in letters or Roman numerals, which Markdown cannot. */
  label?: string;
  /** In a list of tasks. */
  isDone: boolean | undefined;
}

export interface Format {
  paragraph(runs: Run[]): string;
  /** `after` is the last text or picture that was read before the heading. What follows that is in its section. */
  heading(level: number, runs: Run[], after: Node, element: Node): string;
  code(code: string, language?: () => string): string;
  rule(): string;
  quote(blocks: string[], alert?: AlertKind): string;
  list(items: ListItem[]): string;
  footnote(label: string, blocks: string[]): string;
  cell(runs: Run[]): string;
  row(cells: string[]): string;
  table(header: string[] | null, rows: string[], width: number): string;
}
