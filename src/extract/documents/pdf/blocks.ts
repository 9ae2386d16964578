// A PDF's lines as HTML: headings, paragraphs, lists, code and tables.
import { escapeUTF8 } from 'entities/escape';
import type { Headings } from './headings.ts';
import { type BodyType, cellsOf, haveOneSize, isContentsEntry, LEADER, type Line, lengthOf, UNSPACED } from './lines.ts';
import { Prose, tagOf } from './prose.ts';
import { type Piece, type Table, tableAt } from './tables.ts';

/** Word's bullets are private characters of the Symbol and Wingdings fonts. */
const BULLET = /^[•◦▪■●○‣⁃∙\uf0a7\uf0b7\uf0d8] ?/;
/** These may also begin a line in the middle of a sentence. */
const DASH = /^[-–−*] /;
const ITEM_NUMBER = /^(\d{1,3})[.)] /;
const SENTENCE_END = /[.!?:。！？：][)"”’]*$/;
/** How many lines before and after one are asked where its column ends. */
const NEIGHBOURS = 12;
const WIDEST_INDENT = 200;

const markerOf = ({ text }: Line): RegExpExecArray | null => BULLET.exec(text) ?? DASH.exec(text) ?? ITEM_NUMBER.exec(text);
const whole = (line: Line): Piece => ({ line, spans: line.spans });

function fixedShare({ spans }: Line): number {
  const sum = (counted: typeof spans): number => counted.reduce((total, span) => total + lengthOf(span), 0);
  return sum(spans.filter(({ isFixedWidth }) => isFixedWidth)) / sum(spans);
}

/** Without the first `count` characters of its text. */
function after(line: Line, count: number): Piece {
  const [first, ...rest] = line.spans;
  const text = first.text.slice(count).trimStart();
  return { line, spans: text === '' ? rest : [{ ...first, text }, ...rest] };
}

/** Spaces are not drawn, so they are counted from where the characters stand. */
function codeHtml(lines: Line[], leading: number): string {
  const left = lines.reduce((least, { x }) => Math.min(least, x), Infinity);
  const [sample] = lines[0].spans;
  const width = (sample.right - sample.x) / sample.text.length || sample.size;
  const spaces = (gap: number, least: number): string => ' '.repeat(Math.min(WIDEST_INDENT, Math.max(least, Math.round(gap / width))));
  const written = lines.map(({ spans, y, size, page }, i) => {
    const followsBlank = i > 0 && page === lines[i - 1].page && y - lines[i - 1].y > 1.5 * leading * size;
    const pieces = spans.map(
      (span, at) => (at === 0 ? spaces(span.x - left, 0) : spaces(span.x - spans[at - 1].right, Number(span.followsSpace))) + span.text,
    );
    return (followsBlank ? '\n' : '') + pieces.join('');
  });
  return `<pre>${escapeUTF8(written.join('\n'))}</pre>`;
}

interface OpenList {
  tag: 'ul' | 'ol';
  /** Where its markers stand, and its items' text. */
  x: number;
  textX: number;
}

export class Blocks {
  private readonly prose: Prose;
  private readonly written: string[] = [];
  /** The outermost comes first. */
  private readonly lists: OpenList[] = [];
  private at = 0;

  constructor(
    private readonly lines: Line[],
    private readonly body: BodyType,
    private readonly headings: Headings,
  ) {
    this.prose = new Prose(lines);
  }

  html(): string {
    while (this.at < this.lines.length) this.readBlock(this.lines[this.at]);
    this.closeLists(() => true);
    return this.written.join('\n');
  }

  private readBlock(line: Line): void {
    const heading = this.headings.startingAt(line);
    const marker = heading || fixedShare(line) === 1 ? null : markerOf(line);
    if (marker && marker[0].length < line.text.length) {
      this.readItem(line, marker);
      return;
    }
    this.closeLists(({ textX }) => heading !== undefined || textX > line.x + 0.3 * line.size);
    if (heading) {
      // The id is the fragment at which a viewer opens that page.
      this.written.push(`<h${heading.level} id="page=${line.page}">${this.prose.html(heading.lines.map(whole))}</h${heading.level}>`);
      this.at += heading.lines.length;
    } else if (!this.readCode(line) && !this.readTable()) {
      this.written.push(`<p>${this.readParagraph(whole(line))}</p>`);
    }
  }

  private closeLists(hasEnded: (list: OpenList) => boolean): void {
    for (let list = this.lists.at(-1); list && hasEnded(list); list = this.lists.at(-1)) {
      this.written.push(`</li></${list.tag}>`);
      this.lists.pop();
    }
  }

  private readItem(line: Line, [marker, number]: RegExpExecArray): void {
    const tag = number === undefined ? 'ul' : 'ol';
    this.closeLists(({ x }) => x > line.x + 0.8 * line.size);
    const sibling = this.lists.at(-1);
    const isSibling = sibling !== undefined && sibling.x > line.x - 0.8 * line.size;
    if (isSibling && sibling.tag !== tag) this.closeLists((list) => list === sibling);
    if (isSibling && sibling.tag === tag) this.written.push('</li>');
    else {
      this.written.push(`<${tag}>`);
      this.lists.push({ tag, x: line.x, textX: line.spans[0].text === marker.trimEnd() ? line.spans[1].x : line.x + 0.7 * line.size });
    }
    const isMarkerApart = line.spans[0].text.length >= marker.trimEnd().length;
    const text = this.readParagraph(isMarkerApart ? after(line, marker.trimEnd().length) : whole(line));
    this.written.push(`<li${number === undefined ? '' : ` value="${number}"`}><p>${text}</p>`);
  }

  private readCode(first: Line): boolean {
    if (fixedShare(first) < 0.9 || LEADER.test(first.text)) return false;
    const start = this.at;
    for (this.at++; this.at < this.lines.length; this.at++) {
      const [above, line] = [this.lines[this.at - 1], this.lines[this.at]];
      const step = (line.y - above.y) / line.size;
      // A comment or a placeholder may be set in another font.
      const isCode = fixedShare(line) >= 0.9 || (line.spans[0].isFixedWidth && step < 1.1 * this.body.leading && fixedShare(line) > 0.5);
      const follows = line.page === above.page ? step > 0 && step < 3.5 * this.body.leading : true;
      if (!isCode || !follows || this.headings.startingAt(line)) break;
    }
    const lines = this.lines.slice(start, this.at);
    // A lone name in this type is a term or the first cell of a row.
    if (lines.length === 1 && /^\S+$/.test(first.text)) this.written.push(`<p>${this.prose.html([whole(first)])}</p>`);
    else this.written.push(codeHtml(lines, this.body.leading));
    return true;
  }

  private readTable(): boolean {
    const left = this.lines[this.at].x;
    const beginsList = (line: Line): boolean => markerOf(line) !== null && line.x < left + 3 * line.size && cellsOf(line).length === 1;
    const isOutside = (line: Line): boolean => this.headings.startingAt(line) !== undefined || beginsList(line);
    const table = tableAt(this.lines, this.at, this.body.leading, isOutside);
    if (!table) return false;
    this.written.push(this.tableHtml(table));
    this.at += table.lineCount;
    return true;
  }

  /** A first row in a font of its own is a header. */
  private tableHtml({ cells }: Table): string {
    const fontsOf = (row: Piece[][]): string[] => row.flat().flatMap(({ spans }) => spans.map(({ font }) => font));
    const below = new Set(fontsOf(cells[1]));
    const hasHeader = fontsOf(cells[0]).every((font) => !below.has(font));
    const rows = cells.map((row, i) => {
      const tag = hasHeader && i === 0 ? 'th' : 'td';
      return `<tr>${row.map((pieces) => `<${tag}>${this.prose.html(pieces)}</${tag}>`).join('')}</tr>`;
    });
    return `<table>${rows.join('')}</table>`;
  }

  /** Lines that were broken on purpose, as in an address, stay apart. */
  private readParagraph(first: Piece): string {
    const groups = [[first]];
    const start = this.at;
    for (this.at++; this.at < this.lines.length; this.at++) {
      const seam = this.seamBefore(this.at, this.at === start + 1);
      if (seam === 'end') break;
      if (seam === 'break') groups.push([]);
      groups[groups.length - 1].push(whole(this.lines[this.at]));
    }
    return groups.map((pieces) => this.prose.html(pieces)).join('<br>');
  }

  private seamBefore(at: number, isSecond: boolean): 'wrap' | 'break' | 'end' {
    const [above, line] = [this.lines[at - 1], this.lines[at]];
    const hasOtherType = !haveOneSize(above, line) && fixedShare(above) < 0.5 && fixedShare(line) < 0.5;
    const beginsNote = tagOf(line.spans[0], line) === 'sup';
    if (hasOtherType || beginsNote || this.headings.startingAt(line) || BULLET.test(line.text)) return 'end';
    const endsSentence = SENTENCE_END.test(above.text);
    const isFull = this.isFull(at - 1) && !isContentsEntry(above);
    if (markerOf(line) && (endsSentence || !isFull || line.x < above.x - 1 || markerOf(above))) return 'end';
    if (line.page !== above.page || line.y <= above.y) {
      const goesOn = /^[\p{Ll}\p{Lo}]/u.test(line.text) && fixedShare(line) < 0.9;
      return isFull && !endsSentence && goesOn ? 'wrap' : 'end';
    }
    if (line.y - above.y > 1.18 * this.body.leading * Math.max(line.size, above.size)) return 'end';
    if (tableAt(this.lines, at, this.body.leading, () => false) && (!isFull || endsSentence)) return 'end';
    const isIndented = line.x > above.x + 0.8 * line.size;
    if (isFull) return isIndented && endsSentence && !isSecond ? 'end' : 'wrap';
    return endsSentence || fixedShare(line) >= 0.9 ? 'end' : 'break';
  }

  /** Whether the next line's first word would not have fitted on this one. */
  private isFull(at: number): boolean {
    const [line, next] = [this.lines[at], this.lines[at + 1]];
    const nearby = this.lines.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS);
    const column = nearby.filter(({ page, x }) => page === line.page && Math.abs(x - line.x) < 2.5 * line.size);
    // One line may stick out into the margin.
    const [widest, margin = widest] = column.map(({ right }) => right).sort((a, b) => b - a);
    const letters = UNSPACED.test(next.text[0]) ? 2 : next.text.split(' ', 1)[0].length + 2;
    const isWide = line.right - line.x > 12 * line.size;
    return isWide && line.right + (letters * (next.right - next.x)) / next.text.length + 2 * line.size > margin;
  }
}
