// A page as a reader sees it: boxes within boxes, and in them lines.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { metaTagsOf, titleOf } from '../../flat/head.ts';
import { Hint } from '../../flat/hints.ts';
import { Flag, headingLevel, Tag, type TagName } from '../../flat/names.ts';
import { topicWords, Wording } from './wording.ts';

const HINTS_OF_TAGS: Partial<Record<TagName, number>> = {
  nav: Hint.navigation,
  header: Hint.header,
  footer: Hint.footer,
  aside: Hint.sidebar,
  dialog: Hint.overlay,
  time: Hint.byline,
  address: Hint.byline,
  figcaption: Hint.caption,
  figure: Hint.media,
  video: Hint.media,
  audio: Hint.media,
  button: Hint.control,
  label: Hint.control,
  form: Hint.form,
  fieldset: Hint.form,
  blockquote: Hint.quote,
  article: Hint.post,
  main: Hint.main,
  noscript: Hint.hidden,
};
const HINT_OF_TAG = new Int32Array(256);
for (const [name, hint] of Object.entries(HINTS_OF_TAGS)) HINT_OF_TAG[Tag[name as TagName]] = hint;

const BOX = Flag.block | Flag.holdsBlock;
const SPACE = 0x20;

/** An element that is a block or holds one. */
export class Box {
  /** The box holds `lines.slice(start, end)`. */
  end = 0;
  length = 0;
  linkLength = 0;
  readonly depth: number;
  /** Its hints and those of the boxes around it. */
  readonly hintsAround: number;
  /** Of the heading that it is, or is in. */
  readonly headingLevel: number;
  readonly isInLink: boolean;
  /** It is, or is inside, what the page's markup calls a menu, a footer or the like. */
  isFurniture = false;

  constructor(
    readonly index: number,
    readonly node: Node,
    readonly tag: number,
    readonly hints: number,
    /** The same for boxes of one tag and class. */
    readonly kind: number,
    readonly parent: Box | null,
    readonly start: number,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.hintsAround = hints | (parent ? parent.hintsAround : 0);
    this.headingLevel = headingLevel(tag) || (parent ? parent.headingLevel : 0);
    this.isInLink = tag === Tag.a || (parent?.isInLink ?? false);
  }
}

/** A paragraph, a heading, a list item, a cell or a whole code block: the unit that the model judges. */
export interface Line {
  index: number;
  box: Box;
  /** It is the children of its box from `first` up to `limit`. */
  first: Node;
  limit: Node;
  textStart: number;
  textEnd: number;
  /** In characters, with those of Chinese, Japanese and Korean counted as the several letters they stand for. 0 for a picture. */
  length: number;
  linkLength: number;
  wording: Wording;
}

export interface Layout {
  document: FlatDocument;
  root: Box;
  /** Parents before children. None is empty, but for the root. */
  boxes: Box[];
  lines: Line[];
  /** How many long words the page's title has. */
  titleWords: number;
}

export function hintsOf(document: FlatDocument, element: Node): number {
  const tag = document.tag[element];
  const isTopic = (tag === Tag.section || headingLevel(tag) > 0 || tag === Tag.dt) && document.classKey[element] === 0;
  let hints = (isTopic ? 0 : document.hints[element]) | HINT_OF_TAG[tag] | (document.flags[element] & Flag.hidden ? Hint.hidden : 0);
  // An embedded post is content though it is named after a network, and so is a note though it is an `aside`.
  if (hints & Hint.quote) hints &= ~Hint.sharing;
  // A table of data may be named for where its caption goes.
  if (tag === Tag.table && hints & Hint.caption && document.all(Tag.th, element).length > 0) hints &= ~Hint.caption;
  const mayBeNote = hints & Hint.sidebar && document.flags[element] & Flag.conventional;
  if (
    mayBeNote &&
    /note|admonition|callout|starlight-aside|\b(?:tip|warning|caution|important)\b/i.test(document.attribute(element, 'class') ?? '')
  )
    hints &= ~Hint.sidebar;
  return hints;
}

class LayoutBuilder {
  readonly boxes: Box[] = [];
  readonly lines: Line[] = [];
  readonly title: Set<number>;
  private readonly description: Set<number>;

  constructor(private readonly document: FlatDocument) {
    const tags = metaTagsOf(document);
    this.title = topicWords((tags.get('og:title') ?? titleOf(document) ?? '').slice(0, 500));
    this.description = topicWords((tags.get('og:description') ?? tags.get('description') ?? '').slice(0, 500));
    this.addBox(document.body, null);
  }

  private addBox(element: Node, parent: Box | null): void {
    const { document, boxes, lines } = this;
    const tag = document.tag[element];
    const kind = (document.classKey[element] + tag) & 0x3fffffff;
    const box = new Box(boxes.length, element, tag, parent ? hintsOf(document, element) : 0, kind, parent, lines.length);
    boxes.push(box);
    if (tag === Tag.pre) this.addLine(box, element + 1, document.end[element]);
    else this.addChildren(box);
    box.end = lines.length;
    if (!parent) return;
    if (box.end === box.start) boxes.pop();
    parent.length += box.length;
    parent.linkLength += box.linkLength;
  }

  private addChildren(box: Box): void {
    const { tag, flags, end } = this.document;
    const limit = end[box.node];
    let first = box.node + 1;
    for (let child = first; child < limit; child = end[child]) {
      if (flags[child] & BOX) {
        if (child > first) this.addLine(box, first, child);
        this.addBox(child, box);
        first = end[child];
      } else if (tag[child] === Tag.br && tag[child - 1] === Tag.br && child > first) {
        // Two breaks in a row end a paragraph.
        this.addLine(box, first, child + 1);
        first = child + 1;
      }
    }
    if (limit > first) this.addLine(box, first, limit);
  }

  private addLine(box: Box, first: Node, limit: Node): void {
    const { document } = this;
    let [textStart, textEnd] = [document.textStart[first], 0];
    let linked = 0;
    for (let child = first; child < limit; child = document.end[child]) {
      linked += document.linkLength[child];
      textEnd = document.textEnd[child];
    }
    while (textStart < textEnd && document.text.charCodeAt(textStart) <= SPACE) textStart++;
    while (textStart < textEnd && document.text.charCodeAt(textEnd - 1) <= SPACE) textEnd--;
    if (textStart >= textEnd && !this.showsMoreThanText(first, limit)) return;

    const wording = new Wording(document.text, textStart, textEnd, this.title, this.description);
    const scale = wording.wide === 0 ? 1 : 1 + (2 * wording.wide) / wording.read;
    const length = Math.round((textEnd - textStart) * scale);
    const linkLength = box.isInLink ? length : Math.min(length, Math.round(linked * scale));
    this.lines.push({ index: this.lines.length, box, first, limit, textStart, textEnd, length, linkLength, wording });
    box.length += length;
    box.linkLength += linkLength;
  }

  private showsMoreThanText(first: Node, limit: Node): boolean {
    const { document } = this;
    for (let node = first; node < limit; node++) {
      const tag = document.tag[node];
      if (tag === Tag.img || (tag === Tag.script && document.attribute(node, 'type')?.startsWith('math/'))) return true;
    }
    return false;
  }
}

export function layOut(document: FlatDocument): Layout {
  const { boxes, lines, title } = new LayoutBuilder(document);
  return { document, root: boxes[0], boxes, lines, titleWords: title.size };
}
