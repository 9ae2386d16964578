// A page as a reader sees it: boxes within boxes, and in them lines of styled text.
import { isTag, isText } from 'domhandler';
import { BLOCKS, type Document, type Element, findElement, nameSet, type ParentNode, squeeze, textOf, UNSEEN } from '../dom.ts';
import { type Hints, hintsOf, isHidden } from './hints.ts';

export interface Style {
  href?: string;
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  code?: boolean;
  /** The hints of the inline elements around the text. */
  hints: Hints;
}

/** Text in one style, or a picture. */
export interface Run {
  text: string;
  style: Style;
  image?: Element;
}

/** A paragraph, a heading, a list item, a cell or a whole code block: the unit that is kept or dropped. */
export interface Line {
  index: number;
  box: Box;
  runs: Run[];
  text: string;
  /** In characters, with those of Chinese, Japanese and Korean counted as the several letters they stand for. */
  length: number;
  linkLength: number;
}

export interface Box {
  index: number;
  element: Element;
  parent: Box | null;
  hints: Hints;
  parts: (Box | Line)[];
  /** The box holds `lines.slice(start, end)`. */
  start: number;
  end: number;
  length: number;
  linkLength: number;
}

export interface Layout {
  root: Box;
  /** Parents before children. */
  boxes: Box[];
  lines: Line[];
}

const NOT_TEXT = nameSet('select textarea input canvas object map rt rp annotation annotation-xml');
const FOR_SCREEN_READERS = /(^|\s)(sr-only|visually-?hidden|screen-reader-text|show-for-sr|a11y-hidden|headerlink|linenos)(\s|$)/;
const ICON_FONT = /(^|\s)material-(icons|symbols)/;
const WIDE_CHARACTERS = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;
const INVISIBLE_CHARACTERS = /[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]/g;
const STYLE_OF_TAG = new Map<string, Partial<Style>>([
  ...['b', 'strong'].map((tag) => [tag, { bold: true }] as const),
  ...['i', 'em'].map((tag) => [tag, { italic: true }] as const),
  ...['s', 'del', 'strike'].map((tag) => [tag, { struck: true }] as const),
  ...['code', 'kbd', 'samp', 'tt'].map((tag) => [tag, { code: true }] as const),
]);

export const isBox = (part: Box | Line): part is Box => 'parts' in part;
export const isHeading = (box: Box): boolean => /^h[1-6]$/.test(box.element.name);

/** The innermost box that passes `test`, starting with `box` itself. */
export function closest(box: Box | null, test: (box: Box) => boolean): Box | null {
  while (box && !test(box)) box = box.parent;
  return box;
}

function lengthOf(text: string): number {
  return text.length + 2 * (text.match(WIDE_CHARACTERS)?.length ?? 0);
}

export function tidyPreformatted(text: string): string {
  return text.replace(INVISIBLE_CHARACTERS, '').replace(/\r\n?/g, '\n').replace(/^\n+/, '').trimEnd();
}

function isSkipped(element: Element): boolean {
  if (UNSEEN.has(element.name) || NOT_TEXT.has(element.name)) return true;
  const classes = element.attribs.class;
  return classes !== undefined && (FOR_SCREEN_READERS.test(classes) || ICON_FONT.test(classes));
}

/** Adds to `holders` the elements that are blocks or have one inside, as a link around a whole card has. */
function findBlockHolders(parent: ParentNode, holders: Set<Element>): boolean {
  let found = false;
  for (const child of parent.children) {
    if (!isTag(child) || isSkipped(child)) continue;
    if (!findBlockHolders(child, holders) && !BLOCKS.has(child.name)) continue;
    holders.add(child);
    found = true;
  }
  return found;
}

function styleWithin(element: Element, outer: Style, hints: Hints): Style {
  const href = element.name === 'a' ? element.attribs.href : undefined;
  const own = href === undefined ? STYLE_OF_TAG.get(element.name) : { href };
  if (!own && hints.length === 0) return outer;
  return { ...outer, ...own, hints: [...new Set([...outer.hints, ...hints])] };
}

/** Highlighters put each line of code in an element of its own, with or without a line break after it. */
function codeText(parent: ParentNode): string {
  let text = '';
  for (const child of parent.children) {
    if (isText(child)) text += child.data;
    else if (!isTag(child) || isSkipped(child) || child.name === 'button') continue;
    else if (child.name === 'br') text += '\n';
    else {
      const inner = codeText(child);
      const breakFollows = child.next !== null && isText(child.next) && child.next.data.startsWith('\n');
      text += BLOCKS.has(child.name) && !inner.endsWith('\n') && !breakFollows ? `${inner}\n` : inner;
    }
  }
  return text;
}

class LayoutBuilder {
  readonly boxes: Box[] = [];
  readonly lines: Line[] = [];
  private readonly blockHolders = new Set<Element>();
  private runs: Run[] = [];
  private afterBreak = false;

  constructor(body: Element) {
    findBlockHolders(body, this.blockHolders);
    this.addBox(body, null, { hints: [] });
  }

  private addBox(element: Element, parent: Box | null, style: Style): void {
    const hints = parent ? hintsOf(element) : [];
    const [index, start] = [this.boxes.length, this.lines.length];
    const box: Box = { index, element, parent, hints, parts: [], start, end: 0, length: 0, linkLength: 0 };
    this.boxes.push(box);
    if (element.name === 'pre') this.addCode(box);
    else this.addChildren(element, box, styleWithin(element, style, []));
    this.endLine(box);
    box.end = this.lines.length;
    if (parent) addPart(parent, box);
  }

  private addChildren(element: Element, box: Box, style: Style): void {
    for (const child of element.children) {
      if (isText(child)) this.addText(child.data, style);
      else if (!isTag(child)) continue;
      else if (this.blockHolders.has(child)) {
        this.endLine(box);
        this.addBox(child, box, style);
      } else if (!isSkipped(child) && !isHidden(child)) this.addInline(child, box, style);
    }
  }

  private addInline(element: Element, box: Box, style: Style): void {
    if (element.name === 'br') this.addBreak(box, style);
    else if (element.name === 'img') this.runs.push({ text: '', style, image: element });
    else if (element.name === 'math') this.addText(element.attribs.alttext ?? textOf(element), style);
    else {
      // Links and buttons that touch are set apart by style sheets.
      const { prev } = element;
      if (element.name === 'button' || (element.name === 'a' && prev && isTag(prev) && prev.name === 'a')) this.addText(' ', style);
      this.addChildren(element, box, styleWithin(element, style, hintsOf(element)));
    }
  }

  private addText(data: string, style: Style): void {
    let text = data.replace(INVISIBLE_CHARACTERS, '').replace(/\s+/g, ' ');
    const last = this.runs.at(-1);
    if (text.startsWith(' ') && (!last || this.afterBreak || last.text.endsWith(' '))) text = text.slice(1);
    if (text === '') return;
    this.runs.push({ text, style });
    this.afterBreak = false;
  }

  /** Two breaks in a row end a paragraph. */
  private addBreak(box: Box, style: Style): void {
    if (this.afterBreak) this.endLine(box);
    else if (this.runs.length > 0) {
      this.runs.push({ text: '\n', style });
      this.afterBreak = true;
    }
  }

  private addCode(box: Box): void {
    const text = tidyPreformatted(codeText(box.element));
    if (text === '') return;
    this.addLine({ box, runs: [{ text, style: { code: true, hints: [] } }], text, length: squeeze(text).length, linkLength: 0 });
  }

  private endLine(box: Box): void {
    this.afterBreak = false;
    if (this.runs.length === 0) return;
    const { runs } = this;
    this.runs = [];
    let [joined, linkLength] = ['', 0];
    for (const run of runs) {
      joined += run.text;
      if (run.style.href !== undefined) linkLength += lengthOf(run.text);
    }
    const text = joined.replaceAll(' \n', '\n').trim();
    const length = lengthOf(text);
    if (length > 0 || runs.some((run) => run.image)) this.addLine({ box, runs, text, length, linkLength: Math.min(length, linkLength) });
  }

  private addLine(fields: Omit<Line, 'index'>): void {
    const line = { index: this.lines.length, ...fields };
    this.lines.push(line);
    addPart(line.box, line);
  }
}

function addPart(box: Box, part: Box | Line): void {
  box.parts.push(part);
  box.length += part.length;
  box.linkLength += part.linkLength;
}

/** Null for a document with no body, such as a frameset. */
export function layOut(document: Document): Layout | null {
  const body = findElement(document, (element) => element.name === 'body');
  if (!body) return null;
  const { boxes, lines } = new LayoutBuilder(body);
  return { root: boxes[0], boxes, lines };
}
