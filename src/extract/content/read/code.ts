// Blocks of code, whether they are made of a `pre`, of an element for each line, or of a table with a column of line numbers.
import { longPattern } from '../../../base/long-pattern.ts';
import { type FlatDocument, NO_NODE, type Node } from '../../flat/document.ts';
import { Hint } from '../../flat/hints.ts';
import { Flag, Tag, tagSet } from '../../flat/names.ts';
import { parseMarkup } from '../../flat/parse.ts';
import { previousSibling } from '../../values/nodes.ts';
import { subscript, superscript } from '../scripts.ts';
import { isControl } from './controls.ts';
import { Mark, Marks } from './marks.ts';
import { isCell, rowsOf } from './tables.ts';

export const PREFORMATTED: Uint8Array = tagSet('pre listing plaintext xmp');
const SHAPES_CODE = tagSet('br button del ins sub sup');
const NOT_COPIED = Flag.ariaHidden | Flag.unselectable;
const TELLING_FLAGS = Flag.block | Flag.conventional | Flag.hidden | NOT_COPIED;
/** What stands before the name of a language in a class, and then that name. */
const LANGUAGE_CLASS = longPattern('g')`
  (?:^|\s)(?:language-|lang-|(?:mw-)?highlight-(?:source-|lang-)?|src-|ltx_lst_language_|brush:\s*|
  (?:sourceCode|highlight|hljs|syntaxhighlighter|code)\s+)([\w+#-]{1,30})`;
const NO_LANGUAGE =
  /^(?:default|none|plain|plaintext|undefined|notranslate|highlight\S*|hljs|line\S*|wrap\S*|literal-block|language-.*|js-.*|tab-.*)$/;
const BARE_LANGUAGE =
  /(?:^|\s)(rust|python|ruby|java|javascript|js|json|c|cpp|go|haskell|perl|php|sql|bash|sh|shell|xml|html|css|yaml|toml|mermaid)(?:\s|$)/;
/** Other things too are called `highlight`, `screen` or `language-menu`. */
const NAMES_ONLY_CODE = /code|syntax|listing|hljs|cm-content|view-lines|ace_|crayon/i;
const WRAPPERS_ASKED = 4;
const LONGEST_LINE_NUMBER = 12;
const RARE_NUMBER_CLASS = /^linenr$|\bltx_tag_listingline\b/;
const LINE_NUMBERS = /^[\d\s.:|]*$/;

function languageNamedBy(document: FlatDocument, element: Node): string | undefined {
  const stated = document.attribute(element, 'data-language') ?? document.attribute(element, 'data-lang');
  if (stated !== undefined && /^[\w+#-]{1,30}$/.test(stated)) return stated;
  if (document.classKey[element] === 0) return undefined;
  const names = (document.attribute(element, 'class') ?? '').slice(0, 500);
  LANGUAGE_CLASS.lastIndex = 0;
  for (let found = LANGUAGE_CLASS.exec(names); found; found = LANGUAGE_CLASS.exec(names)) if (!NO_LANGUAGE.test(found[1])) return found[1];
  return /language-([\w+#-]{1,30})/.exec(names)?.[1] ?? (PREFORMATTED[document.tag[element]] ? BARE_LANGUAGE.exec(names)?.[1] : undefined);
}

/** Highlighters name the language on the block, on the `code` inside it, or on a wrapper that holds little else. */
export function languageOf(document: FlatDocument, block: Node): string {
  const code = document.find(
    block,
    (element) => document.tag[element] === Tag.code && 2 * document.lengthOf(element) > document.lengthOf(block),
  );
  let name = code === NO_NODE ? undefined : languageNamedBy(document, code);
  for (let element = block, asked = 0; name === undefined && element !== document.body && asked < WRAPPERS_ASKED; asked++) {
    name = languageNamedBy(document, element);
    element = document.parent[element];
    if (document.lengthOf(element) > 2 * document.lengthOf(block) + 100) break;
  }
  return name === undefined || NO_LANGUAGE.test(name) ? '' : name.toLowerCase();
}

function isNumbering(document: FlatDocument, cell: Node): boolean {
  const numbers = document.textOf(cell).split(' ').map(Number);
  return document.lengthOf(cell) > 0 && numbers.every((number, i) => number === numbers[0] + i);
}

/** The row that names a listing's file, above its line numbers and its code. */
export function titleRowOf(document: FlatDocument, table: Node): Node {
  const row = document.tag[table] === Tag.table ? document.find(table, (element) => document.tag[element] === Tag.tr) : NO_NODE;
  const cells = row === NO_NODE ? [] : document.children(row);
  return cells.length === 1 && document.tag[cells[0]] === Tag.th ? row : NO_NODE;
}

/** A table whose cells, but for the last in each row, only number the lines. */
function isCodeTable(document: FlatDocument, marks: Marks, table: Node): boolean {
  const title = titleRowOf(document, table);
  const firstCell = document.find(table, (element) => isCell(document.tag[element]) && document.parent[element] !== title);
  if (firstCell === NO_NODE || !LINE_NUMBERS.test(document.textOf(firstCell))) return false;
  const rows = rowsOf(document, table);
  const isGutter = (cell: Node): boolean =>
    LINE_NUMBERS.test(document.textOf(cell)) && (marks.has(cell, Mark.lineNumber) || (rows.length === 1 && isNumbering(document, cell)));
  const isCode = (cell: Node): boolean =>
    document.all(Tag.pre, cell).length > 0 || /code|line|source/i.test(document.attribute(cell, 'class') ?? '');
  let numbered = 0;
  for (const row of rows) {
    const cells = document.children(row);
    if (cells.length > 1 && cells.slice(0, -1).every(isGutter) && isCode(cells[cells.length - 1])) numbered++;
    else if (cells.length > 1) return false;
  }
  return numbered > 0;
}

/** Code that is set by a style sheet has lines of its own, as elements or between breaks, and no paragraphs. */
function isCodeOfElements(document: FlatDocument, marks: Marks, element: Node): boolean {
  const { tag, flags, end, hints } = document;
  const isStyled = (flags[element] & Flag.keepsSpaces) !== 0 && /mono|courier|consolas/i.test(document.attribute(element, 'style') ?? '');
  const isVerbatim = (tag[element] === Tag.div || tag[element] === Tag.td) && marks.has(element, Mark.verbatim);
  const isMarked = tag[element] === Tag.code || isVerbatim || marks.has(element, Mark.codeBlock);
  if (!isStyled && !isMarked) return false;
  let hasLines = (flags[element] & Flag.keepsSpaces) !== 0 || isVerbatim;
  const isPlainName = tag[element] !== Tag.code && !NAMES_ONLY_CODE.test(document.attribute(element, 'class') ?? '');
  for (let node = element + 1; node < end[element]; node++) {
    const isProse = tag[node] === Tag.p || tag[node] === Tag.table || (tag[node] >= Tag.h1 && tag[node] <= Tag.h6);
    if (PREFORMATTED[tag[node]] || isProse || hints[node] & Hint.navigation) return false;
    hasLines ||= marks.has(node, Mark.codeLine) || (!isPlainName && (tag[node] === Tag.br || tag[node] === Tag.div));
  }
  return hasLines;
}

export function isCodeBlock(document: FlatDocument, marks: Marks, element: Node): boolean {
  const tag = document.tag[element];
  if (PREFORMATTED[tag]) return true;
  if (tag === Tag.table) return isCodeTable(document, marks, element);
  const standsAlone =
    document.flags[element] & (Flag.block | Flag.holdsBlock) ||
    document.lengthOf(document.parent[element]) <= document.lengthOf(element) + 2;
  return Boolean(standsAlone) && (tag !== Tag.td || marks.has(element, Mark.verbatim)) && isCodeOfElements(document, marks, element);
}

function replacementSigns(document: FlatDocument, edit: Node): [string, string] | null {
  const { tag, end } = document;
  if (tag[edit] === Tag.del) return tag[end[edit]] === Tag.ins ? ['[-', '-]'] : null;
  return tag[previousSibling(document, edit)] === Tag.del ? ['{+', '+}'] : null;
}

/** A line's number that has no mark: it has a rare name, or only padding where Pygments writes styles and no classes. */
function isUnmarkedNumber(document: FlatDocument, element: Node): boolean {
  if (document.tag[element] !== Tag.span || document.lengthOf(element) > LONGEST_LINE_NUMBER) return false;
  if (document.classKey[element] !== 0) return RARE_NUMBER_CLASS.test(document.attribute(element, 'class') ?? '');
  return /padding-left.*padding-right/.test(document.attribute(element, 'style') ?? '') && /^\d+$/.test(document.textOf(element));
}

class CodeReader {
  private readonly lines: string[] = [];
  private line = '';
  /** The diff marks that classes give to lines, by line number. */
  private readonly changes = new Map<number, string>();
  /** The numbers by which the text below refers to lines, by line number. */
  private readonly callouts = new Map<number, string>();

  constructor(
    private readonly document: FlatDocument,
    private readonly marks: Marks,
    private readonly omitted?: Uint8Array,
  ) {}

  read(block: Node): string {
    this.readChildren(block);
    this.lines.push(this.line);
    for (const [number, callout] of this.callouts) this.lines[number] += ` (${callout})`;
    if (this.changes.size === 0) return this.lines.join('\n');
    const isWritten = [...this.changes].every(([number, sign]) => this.lines[number]?.startsWith(sign));
    return this.lines.map((line, number) => (isWritten ? line : (this.changes.get(number) ?? (line && ' ')) + line)).join('\n');
  }

  private add(text: string): void {
    if (!text.includes('\n')) {
      this.line += text;
      return;
    }
    const pieces = text.split('\n');
    pieces[0] = this.line + pieces[0];
    this.line = pieces.pop() ?? '';
    for (const piece of pieces) this.lines.push(piece);
  }

  private isLineNumber(element: Node, marks: number): boolean {
    const { document } = this;
    const isGutterCell = document.tag[element] === Tag.td && document.end[element] < document.end[document.parent[element]];
    // A line, or all of the code, may be named for the numbers that a style sheet puts before it.
    const holdsCode = marks & Mark.codeLine || document.tag[element] === Tag.code;
    const isNamed = marks & Mark.lineNumber && !holdsCode && this.line === '' && this.isCalledLineNumber(element);
    const isSetApart = this.line === '' && (document.flags[element] & NOT_COPIED || isUnmarkedNumber(document, element));
    return Boolean(isGutterCell || isNamed || isSetApart) && LINE_NUMBERS.test(document.textOf(element));
  }

  /** Highlighters call a number in the code `number` too, so that name counts only alone, and on the number of its own line. */
  private isCalledLineNumber(element: Node): boolean {
    const { document } = this;
    const names = document.attribute(element, 'class') ?? '';
    if (!/(?:^|\s)num(?:ber)?(?:\s|$)/i.test(names) || /line|gutter/i.test(names)) return true;
    const isInLine = !/\s/.test(names.trim()) && this.marks.has(document.parent[element], Mark.codeLine);
    return isInLine && Number(document.textOf(element)) === this.lines.length + 1;
  }

  private readChildren(parent: Node): void {
    const { document } = this;
    const { tag, end, flags, text, textStart, textEnd } = document;
    for (let child = parent + 1; child < end[parent]; child = end[child]) {
      if (tag[child] !== Tag.text) {
        this.readElement(child);
        continue;
      }
      const written = text.slice(textStart[child], textEnd[child]);
      const isBetweenBlocks = flags[parent] & Flag.holdsBlock && this.line === '' && written.trim() === '';
      if (!isBetweenBlocks) this.add(written);
    }
  }

  private readElement(element: Node): void {
    const { document } = this;
    const tag = document.tag[element];
    const marks = this.marks.of(element);
    const isMenu = tag === Tag.ul && document.hints[element] & Hint.navigation;
    const isDownload = tag === Tag.a && document.lengthOf(element) === 1 && document.attribute(element, 'download') !== undefined;
    const isOperated = tag === Tag.button || tag === Tag.summary || isMenu || isDownload;
    if (this.omitted?.[element] || document.flags[element] & Flag.hidden) return;
    if (marks & Mark.callout) {
      this.callouts.set(this.lines.length, document.textOf(element));
      return;
    }
    if (isOperated || this.isLineNumber(element, marks) || (marks && isControl(document, element, marks))) return;
    if (tag === Tag.br) this.addBreak(element);
    else if (tag === Tag.ins || tag === Tag.del) this.readEdit(element);
    else if (tag === Tag.sup) this.add(superscript(document.textOf(element)));
    else if (tag === Tag.sub) this.add(subscript(document.textOf(element)));
    else if (document.flags[element] & Flag.block || (marks & Mark.codeLine && !this.isToken(element))) this.readLine(element, marks);
    else this.readChildren(element);
  }

  /** Prism has a kind of token that is called `line`, and is only a part of one. */
  private isToken(element: Node): boolean {
    return /(?:^|\s)token(?:\s|$)/.test(this.document.attribute(element, 'class') ?? '');
  }

  /** Some highlighters give an empty line both a line feed and a break. */
  private addBreak(br: Node): void {
    const { parent, text, textStart } = this.document;
    const isSecond = this.marks.has(parent[br], Mark.codeLine) && textStart[br] > textStart[parent[br]] && text[textStart[br] - 1] === '\n';
    if (!isSecond) this.add('\n');
  }

  /** Whole lines that were inserted or deleted make a diff. A word that replaces another is written as `git diff --word-diff` does. */
  private readEdit(element: Node): void {
    const { tag, text, textEnd } = this.document;
    const first = this.lines.length;
    const isWhole = this.line === '' && text.slice(textEnd[element] - 1, textEnd[element] + 1).includes('\n');
    const signs = isWhole ? null : replacementSigns(this.document, element);
    this.add(signs?.[0] ?? '');
    this.readChildren(element);
    this.add(signs?.[1] ?? '');
    const limit = isWhole ? this.lines.length + Number(this.line !== '') : first;
    for (let number = first; number < limit; number++) this.changes.set(number, tag[element] === Tag.ins ? '+' : '-');
  }

  private isNumbered(line: Node): boolean {
    return this.document.end[line] > line + 1 && isUnmarkedNumber(this.document, line + 1);
  }

  /** Highlighters put each line in an element of its own, with or without a line break in or after it. */
  private readLine(element: Node, marks: number): void {
    const { document } = this;
    const isBlock = (document.flags[element] & Flag.block) !== 0;
    if (isBlock && this.line !== '') this.add('\n');
    const first = this.lines.length;
    if (marks & (Mark.added | Mark.removed)) this.changes.set(first, marks & Mark.added ? '+' : '-');
    this.readChildren(element);
    const next = document.end[element];
    const breakFollows = !isBlock && (document.tag[next] === Tag.br || document.text[document.textEnd[element]] === '\n');
    const isEmptyLine =
      this.lines.length === first && (marks & Mark.codeLine || document.tag[element] === Tag.tr || this.isNumbered(element));
    if (!breakFollows && (this.line !== '' || isEmptyLine)) this.add('\n');
  }
}

/** Most blocks hold only coloured spans, and are their own text. */
function isPlain(document: FlatDocument, block: Node, omitted?: Uint8Array): boolean {
  const { tag, flags, end } = document;
  // Pygments opens a block with an empty span.
  if (block + 2 < end[block] && (isUnmarkedNumber(document, block + 1) || isUnmarkedNumber(document, block + 2))) return false;
  for (let node = block + 1; node < end[block]; node++)
    if (SHAPES_CODE[tag[node]] || flags[node] & TELLING_FLAGS || omitted?.[node]) return false;
  return true;
}

/** Outside a `pre` the document's text has lost its indentation, so the element's markup is read again, inside one. */
function asPreformatted(document: FlatDocument, element: Node): FlatDocument {
  const title = titleRowOf(document, element);
  const start = title === NO_NODE ? document.contentStart[element] : document.contentEnd[title];
  const written = document.source.toString(undefined, start, document.contentEnd[element]);
  const keepsSpaces = document.flags[element] & Flag.keepsSpaces || /<pre[\s>]/i.test(written) || !/<(?:br|div|tr)[\s/>]/i.test(written);
  const markup = keepsSpaces ? written : written.replace(/(?<=[^\s>])\r?\n[ \t]*(?=[^\s<])/g, ' ').replace(/\r?\n[ \t]*/g, '');
  return parseMarkup(document.tag[element] === Tag.table ? `<pre><table>${markup}</table>` : `<pre>${markup}`);
}

export function tidyCode(code: string): string {
  return code.replace(/^(?:[ \t]*\n)+/, '').trimEnd();
}

export function codeOf(document: FlatDocument, marks: Marks, block: Node, omitted?: Uint8Array): string {
  if (!PREFORMATTED[document.tag[block]]) {
    const copy = asPreformatted(document, block);
    return codeOf(copy, new Marks(copy), copy.body + 1);
  }
  if (isPlain(document, block, omitted)) return tidyCode(document.text.slice(document.textStart[block], document.textEnd[block]));
  return tidyCode(new CodeReader(document, marks, omitted).read(block));
}
