// Reads what stands within a line, as runs of styled text.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { squeeze } from '../../flat/head.ts';
import { Flag, Tag, type TagName, tagSet } from '../../flat/names.ts';
import { subscript, superscript } from '../scripts.ts';
import { isFraction, isOverlined, type LineReader, readFraction, readOverlined } from './bars.ts';
import { PREFORMATTED } from './code.ts';
import { isControl } from './controls.ts';
import { decodeFragment, type Footnotes, LONGEST_REFERENCE } from './footnotes.ts';
import { EMPHASIS, type Run, Style, TEXT_STYLES } from './format.ts';
import { type Formula, formulaOf, mayBeFormula, splitAtFormulas } from './formulas.ts';
import { Mark, type Marks } from './marks.ts';
import { isEmbedded, isEmoji, labelsOf, sourceOf } from './pictures.ts';
import { isPartlyLinked, partsByLink } from './script-links.ts';

const STYLED_TAGS: [style: number, tags: TagName[]][] = [
  [Style.bold, ['b', 'strong']],
  [Style.italic, ['i', 'em']],
  [Style.struck, ['s', 'del', 'strike']],
  [Style.code, ['code', 'kbd', 'samp', 'tt']],
];
export const STYLE_OF_TAG: Uint8Array = new Uint8Array(256);
for (const [style, tags] of STYLED_TAGS) for (const tag of tags) STYLE_OF_TAG[Tag[tag]] = style;

export const styleOfMarks = (marks: number): number => (marks & Mark.struck ? Style.struck : 0);

const ONLY_STYLES = STYLE_OF_TAG.map((style, tag) => Number(style !== 0 || tag === Tag.span));
const SPACE = 0x20;
/** A longer `sup` or `sub` is small print. */
const LONGEST_SCRIPT = 30;
const TWO_WORDS = /^[\p{L}\p{N}]{2}$/u;
const NEW_WORD = /^[\p{Ll}\p{N}]\p{Lu}$/u;
const TITLES = tagSet('dt summary h1 h2 h3 h4 h5 h6');
const BADGE = /(?:^|[\s_-])(?:badge|label|tag|type)(?:\s|$)/;
const SPACE_AFTER_TAGS = /^(?:<[^<>]*>)*?(?:[ \t\r\n]|\xc2\xa0|&(?:nbsp|#160|thinsp|ensp|emsp);)/;
const MARKUP_READ_FOR_SPACE = 200;
/** The alt text of the icons that fold a tree or draw its lines. */
const ICON_ALT = /^[-+*|\\]$/;

export class InlineReader implements LineReader {
  /** The last text, picture or formula that was read. */
  lastRead: Node = 0;
  private runs: Run[] = [];
  /** Whether a space here would be one too many. */
  private isSpaced = true;
  /** Within a heading or a cell, a break is a space. */
  private isOneLine = false;

  constructor(
    readonly document: FlatDocument,
    private readonly marks: Marks,
    private readonly omitted: Uint8Array,
    private readonly footnotes: Footnotes,
  ) {}

  get isEmpty(): boolean {
    return this.runs.length === 0;
  }

  /** The runs since the last call, with no white space at their ends. */
  take(): Run[] {
    const { runs } = this;
    this.runs = [];
    const endsInSpace = this.isSpaced;
    this.isSpaced = true;
    while (endsInSpace && runs.length > 0 && !(runs[runs.length - 1].style & ~TEXT_STYLES)) {
      const last = runs[runs.length - 1];
      last.text = last.text.trimEnd();
      if (last.text !== '') break;
      runs.pop();
    }
    return runs.some(mayHoldTex) ? runs.flatMap((run) => this.withFormulas(run)) : runs;
  }

  /** All that is in an element, blocks too, as one line. */
  line(element: Node, style: number, href: string | undefined): Run[] {
    this.isOneLine = true;
    this.readChildren(element, style, href);
    this.isOneLine = false;
    return this.take();
  }

  addText(written: string, style: number, href: string | undefined, hasSigns = written !== ' '): void {
    const text = this.isSpaced && written.charCodeAt(0) === SPACE ? written.slice(1) : written;
    if (text === '') return;
    this.isSpaced = text.charCodeAt(text.length - 1) <= SPACE;
    const last = this.runs.length > 0 ? this.runs[this.runs.length - 1] : undefined;
    if (last !== undefined && last.style === style && last.href === href) {
      last.text += text;
      last.hasSigns ||= hasSigns;
    } else this.runs.push({ text, style, href, hasSigns, source: undefined });
  }

  addFormula(element: Node, { tex, isDisplay }: Formula, href: string | undefined): void {
    this.lastRead = element;
    if (tex !== '') this.addWhole(tex, isDisplay ? Style.displayFormula : Style.formula, href);
  }

  read(node: Node, style: number, href: string | undefined): void {
    const tag = this.document.tag[node];
    if (tag === Tag.text) this.readText(node, style, href);
    else if (ONLY_STYLES[tag] && !(this.document.flags[node] & ~Flag.named) && !this.omitted[node]) this.readStyled(node, tag, style, href);
    else this.readOther(node, tag, style, href);
  }

  private readText(node: Node, style: number, href: string | undefined): void {
    const { document } = this;
    if (this.omitted[node]) return;
    const text = document.text.slice(document.textStart[node], document.textEnd[node]);
    const hasSigns = document.flags[node] !== 0;
    if (text.length > 1 || text.charCodeAt(0) !== SPACE) this.lastRead = node;
    this.addText(hasSigns && style & Style.code ? text.replace(/\s*[\n\t]\s*/g, ' ') : text, style, href, hasSigns);
  }

  private readOther(node: Node, tag: number, style: number, href: string | undefined): void {
    const { document } = this;
    const marks = this.marks.of(node);
    const formula = mayBeFormula(tag, marks) && !this.omitted[node] ? formulaOf(document, this.marks, node) : null;
    const isRead = formula === null && !this.isLeftOut(node, marks);
    const note = isRead && marks & Mark.footnote && tag === Tag.span ? this.footnotes.enterWrapped(node) : undefined;
    if (formula) this.addFormula(node, formula, href);
    else if (note !== undefined) this.addWhole(note, Style.footnote, undefined);
    else if (isRead) this.readElement(node, this.shownAs(node, marks), style | styleOfMarks(marks), href);
    if ((formula || tag === Tag.img) && !this.isSpaced && losesSpaceAfter(document, node)) this.addText(' ', style, href);
    if (isRead) return;
    // The space that parts two words may have been written inside what stood between them.
    if (document.lengthOf(node) > 0 && document.text.charCodeAt(document.textEnd[node] - 1) <= SPACE) this.addText(' ', style, href);
  }

  /** Word processors and some engines raise and lower text with a style or a class. */
  private shownAs(element: Node, marks: number): number {
    const { tag, flags } = this.document;
    if (tag[element] !== Tag.span) return tag[element];
    if (flags[element] & Flag.raised || marks & Mark.raised) return Tag.sup;
    return flags[element] & Flag.lowered || marks & Mark.lowered ? Tag.sub : Tag.span;
  }

  private isLeftOut(element: Node, marks: number): boolean {
    const flags = this.document.flags[element];
    const isHidden = flags & Flag.hidden && !(flags & Flag.block) && !(marks & Mark.tabPanel);
    return Boolean(this.omitted[element] || isHidden) || isControl(this.document, element, marks);
  }

  private readElement(element: Node, tag: number, style: number, href: string | undefined): void {
    const flags = this.document.flags[element];
    if (ONLY_STYLES[tag] && flags & Flag.setApart) this.readBetween(' ', element, ' ', style | STYLE_OF_TAG[tag], href);
    else if (ONLY_STYLES[tag] && flags & Flag.lined && isOverlined(this.document, element))
      readOverlined(this, element, style | STYLE_OF_TAG[tag], href);
    else if (ONLY_STYLES[tag]) this.readStyled(element, tag, flags & Flag.lined ? style | Style.struck : style, href);
    else if (tag === Tag.a) this.readLink(element, style, href);
    else if (tag === Tag.br) this.addBreak(style, href);
    else if (tag === Tag.img) this.readPicture(element, style, href);
    else if (tag === Tag.sup || tag === Tag.sub) this.readScript(element, tag === Tag.sup ? superscript : subscript, style, href);
    else if (tag === Tag.svg) this.readDiagram(element, style, href);
    else if (tag === Tag.table && isFraction(this.document, element)) readFraction(this, element, style, href);
    else if (tag === Tag.q) this.readBetween('“', element, '”', style, href);
    else if (tag === Tag.li && !this.isEmpty) this.readBetween(' • ', element, ' ', style, href);
    else if (flags & Flag.block || tag === Tag.button || tag === Tag.label) {
      this.readBetween(' ', element, ' ', PREFORMATTED[tag] ? style | Style.code : style, href);
    } else this.readChildren(element, style, href);
  }

  private readChildren(element: Node, style: number, href: string | undefined): void {
    const { end } = this.document;
    for (let child = element + 1; child < end[element]; child = end[child]) this.read(child, style, href);
  }

  private readBetween(before: string, element: Node, after: string, style: number, href: string | undefined): void {
    this.addText(before, style, href);
    this.readChildren(element, style, href);
    this.addText(after, style, href);
  }

  addWhole(text: string, style: number, href: string | undefined, source?: string): void {
    this.runs.push({ text, style, href, hasSigns: true, source });
    this.isSpaced = false;
  }

  private addBreak(style: number, href: string | undefined): void {
    if (this.isOneLine) this.addText(' ', style, href);
    else if (!this.isEmpty) this.addText('\n', 0, undefined);
  }

  /** True if the link was written as a reference to a footnote. */
  private readReference(link: Node, target: string | undefined): boolean {
    if (target === undefined || target[0] !== '#' || this.document.lengthOf(link) > LONGEST_REFERENCE) return false;
    const label = this.footnotes.referTo(link, decodeFragment(target.slice(1)));
    if (label !== undefined) this.addWhole(label, Style.footnote, undefined);
    return label !== undefined;
  }

  private readLink(link: Node, style: number, outer: string | undefined): void {
    const { document } = this;
    const href = document.flags[link] & Flag.href ? document.attribute(link, 'href') : outer;
    if (this.readReference(link, href)) return;
    const last = this.runs.length > 0 ? this.runs[this.runs.length - 1] : undefined;
    const touchesLink = last?.href !== undefined && href !== undefined && last.href !== href;
    if (touchesLink) this.partWords(link, TWO_WORDS, style, outer);
    this.readChildren(link, style, href);
  }

  /** Style sheets set neighbours apart that touch in the markup. `seam` tells it by the character on either side. */
  private partWords(element: Node, seam: RegExp, style: number, href: string | undefined): void {
    const { text, textStart } = this.document;
    if (this.isSpaced || (style | (this.runs.at(-1)?.style ?? 0)) & Style.code || this.document.lengthOf(element) === 0) return;
    if (seam.test(text.slice(textStart[element] - 1, textStart[element] + 1))) this.addText(' ', style, href);
  }

  private readStyled(element: Node, tag: number, style: number, href: string | undefined): void {
    if (tag === Tag.span && !this.isSpaced && this.followsOtherSpan(element)) this.partWords(element, NEW_WORD, style, href);
    if (tag === Tag.span && !this.isSpaced && (this.isBadge(element) || this.isSeparator(element))) this.addText(' ', style, href);
    this.readChildren(element, style | STYLE_OF_TAG[tag], href);
  }

  /** A style sheet draws its sign. */
  private isSeparator(span: Node): boolean {
    return this.document.end[span] === span + 1 && /^sep(?:arator)?$/.test(this.document.attribute(span, 'class') ?? '');
  }

  /** A word at the end of a term or a heading that a style sheet sets apart, such as "procedure" or "Deprecated". */
  private isBadge(span: Node): boolean {
    const { document } = this;
    const holder = document.parent[span];
    if (document.end[span] !== document.end[holder] || !TITLES[document.tag[holder]]) return false;
    const start = document.textStart[span];
    return TWO_WORDS.test(document.text.slice(start - 1, start + 1)) && BADGE.test(document.attribute(span, 'class') ?? '');
  }

  /** What is in an element, apart from the line that is being read. */
  runsOf(element: Node, style: number, href: string | undefined): Run[] {
    const [outerRuns, wasSpaced] = [this.runs, this.isSpaced];
    [this.runs, this.isSpaced] = [[], false];
    this.readChildren(element, style, href);
    const inner = this.runs;
    [this.runs, this.isSpaced] = [outerRuns, wasSpaced];
    return inner;
  }

  /** True if a `sup` holds a number and then the whole of its note, which a style sheet shows on demand. */
  private readEnclosedNote(sup: Node): boolean {
    const { document } = this;
    const note = sup + 2;
    const holdsNote = document.tag[sup + 1] === Tag.text && document.end[note] === document.end[sup] && note < document.end[sup];
    if (!holdsNote || !this.marks.has(note, Mark.footnote) || !/^\d+$/.test(document.textOf(sup + 1))) return false;
    this.addWhole(this.footnotes.enter(note, document.textOf(sup + 1)), Style.footnote, undefined);
    return true;
  }

  private followsOtherSpan(span: Node): boolean {
    const { tag, parent, classKey } = this.document;
    const before = parent[span - 1];
    return tag[before] === Tag.span && parent[before] === parent[span] && classKey[before] !== classKey[span];
  }

  private readScript(element: Node, shift: (text: string) => string, style: number, href: string | undefined): void {
    const { document } = this;
    if (this.readEnclosedNote(element)) return;
    const links = document.linkLength[element] > 0 ? document.all(Tag.a, element) : [];
    const target = links.length === 1 ? document.attribute(links[0], 'href') : undefined;
    if (links.length === 1 && document.lengthOf(element) <= LONGEST_REFERENCE && this.readReference(links[0], target)) return;
    // Several raised links are references, and not an exponent.
    if ((links.length > 1 && shift === superscript) || document.lengthOf(element) > LONGEST_SCRIPT) {
      this.readBetween(' ', element, '', style, href);
      return;
    }
    // A script may have scripts of its own, so its content is read as any other.
    const inner = this.runsOf(element, style, href);
    if (inner.some((run) => run.style & ~TEXT_STYLES)) {
      for (const run of inner) this.addWhole(run.text, run.style, run.href, run.source);
      return;
    }
    const text = inner.map((run) => run.text).join('');
    const isSmallPrint = this.isSpaced && /\p{L}{3}/u.test(text);
    const shifted = isSmallPrint ? squeeze(text) : shift(squeeze(text));
    const [before, after] = [/^\s/.test(text) ? ' ' : '', /\S\s+$/.test(text) ? ' ' : ''];
    if (links.length > 1 || (links.length === 1 && isPartlyLinked(inner))) {
      const parts = [{ text: before, href }, ...partsByLink(inner, shifted, href), { text: after, href }];
      for (const part of parts) this.addText(part.text, style, part.href);
    } else this.addText(`${before}${shifted}${after}`, style, target ?? href);
  }

  private readDiagram(svg: Node, style: number, href: string | undefined): void {
    const labels = labelsOf(this.document, svg);
    if (labels.length === 0) return;
    this.lastRead = svg;
    this.addText(` ${labels.join(' · ')} `, style, href);
  }

  private readPicture(picture: Node, style: number, href: string | undefined): void {
    const { document } = this;
    const alt = squeeze((document.attribute(picture, 'alt') ?? '').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' '));
    if (alt !== '' && isEmoji(document, picture)) {
      this.addText(alt, style, href);
      return;
    }
    const source = ICON_ALT.test(alt) ? undefined : sourceOf(document, picture);
    if (source === undefined && alt.length > 1 && isEmbedded(document, picture)) {
      this.lastRead = picture;
      this.addWhole(alt, Style.picture, href);
    }
    // A lazy picture is followed by its twin in `noscript`.
    const isTwin = this.runs.slice(-2).some((run) => run.source === source);
    if (source !== undefined && !(isTwin && document.tag[document.parent[picture]] === Tag.noscript)) {
      this.lastRead = picture;
      this.addWhole(alt, Style.picture, href, source);
    }
  }

  private withFormulas(run: Run): Run[] {
    const parts = mayHoldTex(run) ? splitAtFormulas(this.document, run.text) : null;
    if (!parts) return [run];
    return parts.flatMap((part) => {
      if (typeof part === 'string') return part === '' ? [] : { ...run, text: part };
      return { ...run, text: part.tex, style: part.isDisplay ? Style.displayFormula : Style.formula };
    });
  }
}

/** A picture adds nothing to the document's text, so there the space after it has merged with the one before it. */
function losesSpaceAfter({ text, textEnd, source, contentEnd }: FlatDocument, element: Node): boolean {
  if (text.charCodeAt(textEnd[element] - 1) > SPACE) return false;
  return SPACE_AFTER_TAGS.test(source.toString('latin1', contentEnd[element], contentEnd[element] + MARKUP_READ_FOR_SPACE));
}

const mayHoldTex = ({ text, style, hasSigns }: Run): boolean =>
  hasSigns && (style & ~EMPHASIS) === 0 && (text.includes('\\') || text.includes('$'));
