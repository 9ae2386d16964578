// Walks the chosen parts of a page, works out what each block is, and has a format write it.
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { Flag, headingLevel, Tag, tagSet } from '../../flat/names.ts';
import { type Alert, alertOf } from './alerts.ts';
import { codeOf, isCodeBlock, languageOf, PREFORMATTED } from './code.ts';
import { isControl } from './controls.ts';
import { Footnotes } from './footnotes.ts';
import { type Format, type ListItem, type Run, Style } from './format.ts';
import { formulaOf, mayBeFormula } from './formulas.ts';
import { InlineReader, STYLE_OF_TAG } from './inline.ts';
import { Mark, Marks } from './marks.ts';
import { isSignature } from './signatures.ts';
import { Grid, isHeaderRow, rowsOf, tableKind } from './tables.ts';
import { labelsByPanel } from './tabs.ts';

/** The parts of a page that are its content. */
export interface Selection {
  /** In document order, none inside another. */
  roots: Node[];
  /** 1 for each node that is left out, with all that is in it. */
  omitted: Uint8Array;
  /** An element that is the page's first heading, though its tag does not say so. */
  title?: Node;
}

/** Lists and quotes nested deeper are not indented further, or the output would grow with the square of the page. */
const MAX_INDENTS = 12;
const LONGEST_ROW_AS_LINE = 400;
const BOX = Flag.block | Flag.holdsBlock;
const LISTS = tagSet('ul ol menu dir');

export class ContentReader {
  private readonly marks: Marks;
  private readonly omitted: Uint8Array;
  private readonly footnotes: Footnotes;
  private readonly inline: InlineReader;
  private readonly tabLabels = new Map<Node, Node>();
  private readonly notesWritten = new Set<Node>();
  private blocks: string[] = [];
  private indents = 0;
  /** That of the heading, or the signature, whose section is being read. */
  private level = 1;

  constructor(
    private readonly document: FlatDocument,
    private readonly selection: Selection,
    private readonly format: Format,
  ) {
    this.marks = new Marks(document);
    this.omitted = selection.omitted.slice();
    this.footnotes = new Footnotes(document, this.marks, this.omitted);
    this.inline = new InlineReader(document, this.marks, this.omitted, this.footnotes);
  }

  read(): string[] {
    for (const root of this.selection.roots) {
      this.readNode(root, 0, undefined);
      this.endParagraph();
    }
    // A note belongs to the text that refers to it, wherever the page keeps it.
    for (const [note, label] of this.footnotes.labels) if (!this.notesWritten.has(note)) this.readFootnote(note, label);
    const rule = this.format.rule();
    const isEdge = (i: number): boolean => i === 0 || i === this.blocks.length - 1 || this.blocks[i - 1] === rule;
    const blocks = this.blocks.filter((block, i) => block !== rule || !isEdge(i));
    return blocks.at(-1) === rule ? blocks.slice(0, -1) : blocks;
  }

  private add(block: string): void {
    if (block !== '') this.blocks.push(block);
  }

  private endParagraph(): void {
    if (!this.inline.isEmpty) this.add(this.format.paragraph(this.inline.take()));
  }

  /** The blocks that `read` adds, one level further in. */
  private nested(read: () => void): string[] {
    const outer = this.blocks;
    const inner: string[] = [];
    this.blocks = inner;
    this.indents++;
    read();
    this.endParagraph();
    this.indents--;
    this.blocks = outer;
    return inner;
  }

  private readChildren(element: Node, style: number, href: string | undefined): void {
    const { end } = this.document;
    for (let child = element + 1; child < end[element]; child = end[child]) this.readNode(child, style, href);
    this.endParagraph();
  }

  private readNode(node: Node, style: number, href: string | undefined): void {
    const { document } = this;
    const isBox = document.flags[node] & BOX || (document.tag[node] === Tag.code && isCodeBlock(document, this.marks, node));
    if (!isBox) {
      this.inline.read(node, style, href);
      return;
    }
    const marks = this.marks.of(node);
    const formula = mayBeFormula(document.tag[node], marks) && !this.omitted[node] ? formulaOf(document, this.marks, node) : null;
    if (formula?.tex === '') return;
    this.endParagraph();
    if (this.omitted[node] || isControl(document, node, marks)) return;
    const label = this.tabLabels.size > 0 ? this.tabLabels.get(node) : undefined;
    if (label !== undefined) this.readLabel(label);
    const footnote = this.footnotes.labels.size > 0 ? this.footnotes.labels.get(node) : undefined;
    if (footnote !== undefined) this.readFootnote(node, footnote);
    else if (formula) this.inline.addFormula(node, { tex: formula.tex, isDisplay: true }, href);
    else if (marks === 0 || !this.readMarked(node, marks, style, href)) this.readBox(node, marks, style, href);
    this.endParagraph();
  }

  /** False if the element is not what its marks suggest. */
  private readMarked(element: Node, marks: number, style: number, href: string | undefined): boolean {
    const { document } = this;
    const alert = marks & (Mark.alertFamily | Mark.alertKind) && this.indents < MAX_INDENTS ? alertOf(document, element, marks) : null;
    const labels = marks & Mark.tabList ? labelsByPanel(document, this.marks, element) : null;
    if (alert) this.readAlert(element, alert, style, href);
    else if (labels) for (const [panel, label] of labels) this.tabLabels.set(panel, label);
    else if (marks & Mark.tabLabel) this.readLabel(element);
    else if (marks & Mark.prototype) this.add(this.format.code(plainText(this.inline.line(element, 0, undefined)), ''));
    else return false;
    return true;
  }

  private readBox(element: Node, marks: number, style: number, href: string | undefined): void {
    const { document } = this;
    const tag = document.tag[element];
    const level = element === this.selection.title ? 1 : headingLevel(tag);
    const mayBeCode =
      PREFORMATTED[tag] || tag === Tag.table || tag === Tag.code || marks & Mark.codeBlock || document.flags[element] & Flag.keepsSpaces;
    if (level > 0) this.readHeading(element, level, href);
    else if (mayBeCode && isCodeBlock(document, this.marks, element)) this.readCode(element);
    else if (tag === Tag.table) this.readTable(element, style, href);
    else if (tag === Tag.tr) this.readLayoutRow(element, style, href);
    else if (tag === Tag.hr) this.add(this.indents === 0 ? this.format.rule() : '');
    else if (this.indents < MAX_INDENTS && (LISTS[tag] || (tag === Tag.dl && this.isOutline(element)))) this.readList(element, style, href);
    else if (tag === Tag.dl) this.readDefinitions(element, style, href);
    else if (tag === Tag.blockquote && this.indents < MAX_INDENTS)
      this.add(this.format.quote(this.nested(() => this.readChildren(element, style, href))));
    else this.readChildren(element, style | STYLE_OF_TAG[tag], tag === Tag.a ? (document.attribute(element, 'href') ?? href) : href);
  }

  private readHeading(element: Node, level: number, href: string | undefined): void {
    const after = this.inline.lastRead;
    const runs = this.inline.line(element, 0, href);
    // A heading that links to itself, or back to the table of contents, is a control in that respect only.
    for (const run of runs) if (run.href?.startsWith('#')) run.href = undefined;
    this.level = level;
    this.add(this.format.heading(level, runs, after));
  }

  private readLabel(label: Node): void {
    this.inline.addText(this.document.textOf(label), Style.bold, undefined);
    this.endParagraph();
  }

  private readCode(element: Node): void {
    const code = codeOf(this.document, this.marks, element, this.omitted);
    if (code === '') return;
    this.inline.lastRead = this.document.end[element] - 1;
    this.add(this.format.code(code, languageOf(this.document, element)));
  }

  private readAlert(element: Node, { kind, title }: Alert, style: number, href: string | undefined): void {
    const blocks = this.nested(() => {
      const runs = title === NO_NODE ? [] : this.inline.line(title, Style.bold, undefined);
      if (title !== NO_NODE) this.omitted[title] = 1;
      if (plainText(runs).replace(/\W+$/, '').toUpperCase() !== kind) this.add(this.format.paragraph(runs));
      const { tag, end } = this.document;
      // A table that is all of an alert only sets an icon beside the text.
      const isFramed = tag[element + 1] === Tag.table && end[element + 1] === end[element];
      this.readChildren(isFramed ? element + 1 : element, style, href);
    });
    this.add(this.format.quote(blocks, kind));
  }

  private readFootnote(note: Node, label: string): void {
    this.notesWritten.add(note);
    const blocks = this.nested(() => this.readChildren(note, 0, undefined));
    this.add(this.format.footnote(label, blocks));
  }

  /** A `dl` that defines nothing, and only nests its terms, is a table of contents. */
  private isOutline(list: Node): boolean {
    const { tag, end, linkLength } = this.document;
    for (let child = list + 1; child < end[list]; child = end[child]) {
      const isSublist = tag[child + 1] === Tag.dl && end[child + 1] === end[child];
      if (tag[child] === Tag.dt ? linkLength[child] === 0 : !isSublist) return false;
    }
    return true;
  }

  private readDefinitions(list: Node, style: number, href: string | undefined): void {
    const { document } = this;
    const outerLevel = this.level;
    for (let child = list + 1; child < document.end[list]; child = document.end[child]) {
      if (document.tag[child] !== Tag.dt || this.omitted[child] || !isSignature(document, child, this.marks.of(child))) {
        this.readNode(child, style, href);
        continue;
      }
      this.endParagraph();
      const after = this.inline.lastRead;
      const text = plainText(this.inline.line(child, Style.code, undefined));
      this.level = Math.min(6, outerLevel + 1);
      if (text !== '') this.add(this.format.heading(this.level, [{ text, style: Style.code, href: undefined, source: undefined }], after));
    }
    this.level = outerLevel;
  }

  /** Whether the box that an item starts with is ticked, if it starts with one. */
  private taskState(item: Node): boolean | undefined {
    const { document } = this;
    for (let node = item + 1; node < document.end[item] && document.textStart[node] === document.textStart[item]; node++) {
      if (document.tag[node] === Tag.li) break;
      if (document.tag[node] === Tag.input && document.attribute(node, 'type') === 'checkbox')
        return document.attribute(node, 'checked') !== undefined;
    }
    return undefined;
  }

  private readList(list: Node, style: number, href: string | undefined): void {
    const { document } = this;
    const { tag, end } = document;
    if (this.footnotes.labels.size > 0 && document.children(list).some((item) => this.footnotes.labels.has(item))) {
      this.readChildren(list, style, href);
      return;
    }
    const isOrdered = tag[list] === Tag.ol;
    const step = isOrdered && document.attribute(list, 'reversed') !== undefined ? -1 : 1;
    let number = numberIn(document.attribute(list, 'start')) ?? (step > 0 ? 1 : document.children(list).length);
    const items: ListItem[] = [];
    for (let child = list + 1; child < end[list]; ) {
      const first = child;
      const isItem = tag[first] === Tag.li || tag[first] === Tag.dt;
      const blocks = this.nested(() => {
        do {
          this.readNode(child, style, href);
          child = end[child];
        } while (child < end[list] && !(document.flags[first] & BOX) && !(document.flags[child] & BOX));
      });
      if (isOrdered && isItem) number = numberIn(document.attribute(first, 'value')) ?? number;
      // A list set directly inside another belongs to the item before it.
      const previous = LISTS[tag[first]] || tag[first] === Tag.dd ? items.at(-1) : undefined;
      if (previous) previous.blocks = previous.blocks.concat(blocks);
      else if (blocks.length > 0)
        items.push({ blocks, number: isOrdered ? Math.max(0, number) : undefined, isDone: this.taskState(first) });
      if (!previous && (isItem || blocks.length > 0)) number += step;
    }
    this.add(this.format.list(items));
  }

  /** In a table for layout, a short row of plain cells is one line. */
  private readLayoutRow(row: Node, style: number, href: string | undefined): void {
    const { document } = this;
    const isPlain = (cell: Node): boolean => !(document.flags[cell] & Flag.holdsBlock) && document.all(Tag.br, cell).length === 0;
    if (document.lengthOf(row) > LONGEST_ROW_AS_LINE || !document.children(row).every(isPlain)) this.readChildren(row, style, href);
    else this.add(this.format.paragraph(this.inline.line(row, style, href)));
  }

  private readTable(table: Node, style: number, href: string | undefined): void {
    const kind = tableKind(this.document, table);
    if (kind === 'layout' || this.indents >= MAX_INDENTS) {
      this.readChildren(table, style, href);
      return;
    }
    this.readBesideCells(table, style, href);
    const rows = rowsOf(this.document, table).filter((row) => !this.omitted[row] && !this.omitted[this.document.parent[row]]);
    if (kind === 'grid') {
      this.readGrid(rows, href);
      return;
    }
    if (rows.length > 0) this.add(this.format.paragraph(this.inline.line(rows[0], Style.bold, href)));
    const records = rows.slice(1).map((row) => this.nested(() => this.readChildren(row, style, href)));
    this.add(
      this.format.list(records.filter((blocks) => blocks.length > 0).map((blocks) => ({ blocks, number: undefined, isDone: undefined }))),
    );
  }

  /** The caption, and whatever is misplaced between rows and cells, which a browser too shows before the table. */
  private readBesideCells(part: Node, style: number, href: string | undefined): void {
    const { tag, end } = this.document;
    for (let child = part + 1; child < end[part]; child = end[child]) {
      if (TABLE_FRAME[tag[child]]) this.readBesideCells(child, style, href);
      else if (tag[child] !== Tag.td && tag[child] !== Tag.th) this.readNode(child, style, href);
    }
    this.endParagraph();
  }

  private readGrid(rows: Node[], href: string | undefined): void {
    const { format } = this;
    const grid = new Grid(this.document);
    const write = (cell: Node): string => (this.omitted[cell] ? '' : format.cell(this.inline.line(cell, 0, href)));
    const header = rows.length > 0 && isHeaderRow(this.document, rows[0]) ? grid.nextRow(rows[0], write) : null;
    const written: string[] = [];
    let width = header?.length ?? 0;
    for (let i = header ? 1 : 0; i < rows.length; i++) {
      const cells = grid.nextRow(rows[i], write);
      width = Math.max(width, cells.length);
      if (cells.some(Boolean)) written.push(format.row(cells));
    }
    if (written.length > 0 || header?.some(Boolean)) this.add(format.table(header, written, width));
  }
}

const TABLE_FRAME = tagSet('thead tbody tfoot tr');
const numberIn = (value: string | undefined): number | undefined =>
  value !== undefined && /^\d{1,8}$/.test(value) ? Number(value) : undefined;
const plainText = (runs: Run[]): string =>
  runs
    .map((run) => (run.style & Style.picture ? '' : run.text))
    .join('')
    .trim();
