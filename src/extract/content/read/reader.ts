// Walks the chosen parts of a page, works out what each block is, and has a format write it.
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { Flag, headingLevel, Tag } from '../../flat/names.ts';
import { type Alert, alertOf } from './alerts.ts';
import { type BlockReader, BOX } from './block-reader.ts';
import { codeOf, isCodeBlock, languageOf, PREFORMATTED, titleRowOf } from './code.ts';
import { isControl } from './controls.ts';
import { Footnotes } from './footnotes.ts';
import { type Format, type Run, Style } from './format.ts';
import { formulaOf, mayBeFormula } from './formulas.ts';
import { InlineReader, STYLE_OF_TAG, styleOfMarks } from './inline.ts';
import { isList, readList } from './lists.ts';
import { Mark, Marks } from './marks.ts';
import { isSignature } from './signatures.ts';
import { readLayoutRow, readTable, readTableOfBoxes } from './table-reader.ts';
import { labelsByPanel } from './tabs.ts';

/** The parts of a page that are its content. */
export interface Selection {
  /** In document order, none inside another. */
  roots: Node[];
  /** Not 0 for each node that is left out, with all that is in it. */
  omitted: Uint8Array;
  /** An element that is the page's first heading, though its tag does not say so. */
  title?: Node;
}

/** Lists and quotes nested deeper are not indented further, or the output would grow with the square of the page. */
const MAX_INDENTS = 12;
/** The stop after a note's own number, or the brackets around it, once that number has gone. */
const LEFT_OF_LABEL = /^(?:[.:)]|\\?\[\\?\]|\(\)) /;

export class ContentReader implements BlockReader {
  readonly marks: Marks;
  readonly omitted: Uint8Array;
  private readonly footnotes: Footnotes;
  readonly inline: InlineReader;
  private readonly tabLabels = new Map<Node, Node>();
  private readonly notesWritten = new Set<Node>();
  private blocks: string[] = [];
  private indents = 0;
  /** That of the heading, or the signature, whose section is being read. */
  private level = 1;
  /** That of the signature whose definition is being read, or 0. The headings in it go below that. */
  private signatureLevel = 0;

  constructor(
    readonly document: FlatDocument,
    private readonly selection: Selection,
    readonly format: Format,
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

  add(block: string): void {
    if (block !== '') this.blocks.push(block);
  }

  endParagraph(): void {
    if (this.inline.isEmpty) return;
    const runs = this.inline.take();
    // What parted two controls is left over once they have gone.
    if (runs.length !== 1 || runs[0].text !== '·') this.add(this.format.paragraph(runs));
  }

  nested(read: () => void): string[] {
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

  readChildren(element: Node, style: number, href: string | undefined): void {
    const { tag, end } = this.document;
    for (let child = element + 1; child < end[element]; child = end[child]) {
      if (tag[child] === Tag.text) this.inline.read(child, style, href);
      else this.readNode(child, style, href);
    }
    this.endParagraph();
  }

  readNode(node: Node, style: number, href: string | undefined): void {
    const { document } = this;
    const marks = this.marks.of(node);
    const isBox =
      document.flags[node] & BOX ||
      marks & (Mark.section | Mark.tabLabel) ||
      (document.tag[node] === Tag.code && isCodeBlock(document, this.marks, node));
    if (!isBox) {
      this.inline.read(node, style, href);
      return;
    }
    const formula = mayBeFormula(document.tag[node], marks) && !this.omitted[node] ? formulaOf(document, this.marks, node) : null;
    if (formula?.tex === '') return;
    this.endParagraph();
    if (this.omitted[node] || isControl(document, node, marks)) return;
    const label = this.tabLabels.size > 0 ? this.tabLabels.get(node) : undefined;
    if (label !== undefined) this.readLabel(label);
    const footnote = this.footnotes.labels.size > 0 ? this.footnotes.labels.get(node) : undefined;
    if (footnote !== undefined) this.readFootnote(node, footnote);
    else if (formula) this.inline.addFormula(node, { tex: formula.tex, isDisplay: true }, href);
    else if (marks === 0 || !this.readMarked(node, marks, style, href)) this.readBox(node, marks, style | styleOfMarks(marks), href);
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
    else if (marks & Mark.prototype) this.add(this.format.code(plainText(this.inline.line(element, 0, undefined))));
    else if (marks & Mark.signatureBox) this.readSignature(element, Math.min(6, this.level + 1));
    else return (marks & Mark.table) !== 0 && readTableOfBoxes(this, element, href);
    return true;
  }

  private readBox(element: Node, marks: number, style: number, href: string | undefined): void {
    const { document } = this;
    const tag = document.tag[element];
    const level = element === this.selection.title ? 1 : headingLevel(tag);
    const mayBeCode =
      PREFORMATTED[tag] ||
      tag === Tag.table ||
      tag === Tag.code ||
      marks & (Mark.codeBlock | Mark.verbatim) ||
      document.flags[element] & Flag.keepsSpaces;
    if (level > 0) this.readHeading(element, level, href);
    else if (mayBeCode && isCodeBlock(document, this.marks, element)) this.readCode(element);
    else if (tag === Tag.tr) readLayoutRow(this, element, style, href);
    else if (tag === Tag.hr) this.add(this.indents === 0 ? this.format.rule() : '');
    else if (this.indents >= MAX_INDENTS) this.readChildren(element, style, href);
    else if (tag === Tag.table) readTable(this, element, style, href);
    else if (isList(document, element) && !this.holdsNotes(element)) readList(this, element, style, href);
    else if (tag === Tag.dl) this.readDefinitions(element, style, href);
    else if (tag === Tag.blockquote) this.add(this.format.quote(this.nested(() => this.readChildren(element, style, href))));
    else this.readChildren(element, style | STYLE_OF_TAG[tag], tag === Tag.a ? (document.attribute(element, 'href') ?? href) : href);
  }

  private holdsNotes(list: Node): boolean {
    const { labels } = this.footnotes;
    return labels.size > 0 && this.document.children(list).some((item) => labels.has(item));
  }

  private readHeading(element: Node, level: number, href: string | undefined): void {
    const after = this.inline.lastRead;
    const runs = this.inline.line(element, 0, href);
    // A heading that links to itself, or back to the table of contents, is a control in that respect only.
    for (const run of runs) if (run.href?.startsWith('#')) run.href = undefined;
    this.level = Math.min(6, Math.max(level, this.signatureLevel + 1));
    this.add(this.format.heading(this.level, runs, after, element));
  }

  private readLabel(label: Node): void {
    this.inline.addText(this.document.textOf(label), Style.bold, undefined);
    this.endParagraph();
  }

  private readCode(element: Node): void {
    const title = titleRowOf(this.document, element);
    if (title !== NO_NODE) this.add(this.format.paragraph(this.inline.line(title, 0, undefined)));
    const code = codeOf(this.document, this.marks, element, this.omitted);
    if (code === '') return;
    this.inline.lastRead = this.document.end[element] - 1;
    this.add(this.format.code(code, () => languageOf(this.document, element)));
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
    if (blocks.length > 0) blocks[0] = blocks[0].replace(LEFT_OF_LABEL, '');
    this.add(this.format.footnote(label, blocks));
  }

  private readSignature(element: Node, level: number): void {
    const after = this.inline.lastRead;
    const text = plainText(this.inline.line(element, Style.code, undefined));
    const run = { text, style: Style.code, href: undefined, hasSigns: true, source: undefined };
    if (text !== '') this.add(this.format.heading(level, [run], after, element));
  }

  private readDefinitions(list: Node, style: number, href: string | undefined): void {
    const { document } = this;
    const [outerLevel, outerSignature] = [this.level, this.signatureLevel];
    for (let child = list + 1; child < document.end[list]; child = document.end[child]) {
      if (document.tag[child] !== Tag.dt || this.omitted[child] || !isSignature(document, child, this.marks.of(child))) {
        this.readNode(child, style, href);
        continue;
      }
      this.endParagraph();
      this.level = Math.min(6, outerLevel + 1);
      this.signatureLevel = this.level;
      this.readSignature(child, this.level);
    }
    this.level = outerLevel;
    this.signatureLevel = outerSignature;
  }
}

const plainText = (runs: Run[]): string =>
  runs
    .map((run) => (run.style & Style.picture ? '' : run.text))
    .join('')
    .trim();
