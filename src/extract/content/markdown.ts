// The chosen lines as GitHub-flavoured Markdown.
import { childElements, type Element, parentElement } from '../dom.ts';
import { type Box, isBox, isHeading, type Layout, type Line } from './layout.ts';
import { fenced, markdownOnOneLine, markdownParagraph } from './markdown-inline.ts';
import { type LinkOptions, Links } from './markdown-links.ts';
import { gridOf, isDataTable } from './table.ts';

/** Lists and quotes nested deeper are not indented further, or the output would grow with the square of the page. */
const MAX_INDENTS = 12;
const LISTS = new Set(['ul', 'ol', 'menu', 'dir']);
const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#-]{1,30})/;
const NO_LANGUAGE = /^(default|none|plain|plaintext|undefined)$/;

/** Highlighters name the language on the `pre`, on the `code` inside it, or on a wrapper. */
function languageOf(pre: Element): string {
  const parent = parentElement(pre);
  const code = childElements(pre).find((child) => child.name === 'code');
  for (const element of [code, pre, parent, parent && parentElement(parent)]) {
    const attribs = element?.attribs ?? {};
    const name = attribs['data-language'] ?? attribs['data-lang'] ?? LANGUAGE_CLASS.exec(attribs.class?.slice(0, 500) ?? '')?.[1];
    if (name && /^[\w+#-]{1,30}$/.test(name)) return NO_LANGUAGE.test(name) ? '' : name.toLowerCase();
  }
  return '';
}

/** A `dl` that defines nothing, and only nests its terms, is a table of contents. */
function isList({ element, parts }: Box): boolean {
  const isOutline = (part: Box | Line): boolean =>
    isBox(part) && (part.element.name === 'dt' || part.parts.every((inner) => isBox(inner) && inner.element.name === 'dl'));
  return LISTS.has(element.name) || (element.name === 'dl' && parts.every(isOutline));
}

function indent(text: string, first: string, others: string): string {
  return text
    .split('\n')
    .map((line, i) => (i === 0 ? first + line : line === '' ? others.trimEnd() : others + line))
    .join('\n');
}

class MarkdownWriter {
  constructor(
    private readonly layout: Layout,
    private readonly kept: ReadonlySet<Line>,
    private readonly links: Links,
  ) {}

  /** The Markdown blocks of a part; none is empty. */
  blocks(part: Box | Line, indents: number): string[] {
    if (!isBox(part)) return this.kept.has(part) ? [this.line(part)].filter(Boolean) : [];
    const { name } = part.element;
    if (name === 'hr') return this.isBetweenKeptLines(part) ? ['* * *'] : [];
    if (isHeading(part)) return this.heading(part);
    if (isDataTable(part)) return this.table(part, indents);
    if (isList(part) && indents < MAX_INDENTS) return this.list(part, indents + 1);
    if (name === 'blockquote' && indents < MAX_INDENTS) return this.quote(part, indents + 1);
    return this.contents(part, indents);
  }

  private contents(box: Box, indents: number): string[] {
    return box.parts.flatMap((part) => this.blocks(part, indents));
  }

  private isBetweenKeptLines({ start }: Box): boolean {
    return this.kept.has(this.layout.lines[start - 1]) && this.kept.has(this.layout.lines[start]);
  }

  private line(line: Line): string {
    const { element } = line.box;
    return element.name === 'pre' ? fenced(line.text, languageOf(element)) : markdownParagraph(line.runs, this.links);
  }

  private oneLine(box: Box): string {
    const space = { text: ' ', style: { hints: [] } };
    const lines = this.layout.lines.slice(box.start, box.end).filter((line) => this.kept.has(line));
    const runs = lines.flatMap((line) => [...line.runs, space]);
    return markdownOnOneLine(runs, this.links);
  }

  private heading(box: Box): string[] {
    const text = this.oneLine(box).replace(/(?<=^| )#+$/, '\\$&');
    return text === '' ? [] : [`${'#'.repeat(Number(box.element.name[1]))} ${text}`];
  }

  private quote(box: Box, indents: number): string[] {
    const text = this.contents(box, indents).join('\n\n');
    return text === '' ? [] : [indent(text, '> ', '> ')];
  }

  private list(box: Box, indents: number): string[] {
    const items: string[][] = [];
    for (const part of box.parts) {
      const blocks = this.blocks(part, indents);
      if (blocks.length === 0) continue;
      // A list set directly inside another belongs to the item before it.
      const isSublist = isBox(part) && (isList(part) || part.element.name === 'dd');
      if (!isSublist || items.length === 0) items.push([]);
      for (const block of blocks) items[items.length - 1].push(block);
    }
    const { start = '' } = box.element.attribs;
    const first = /^\d{1,8}$/.test(start) ? Number(start) : 1;
    const written = items.map((blocks, i) => {
      const marker = box.element.name === 'ol' ? `${first + i}. ` : '- ';
      const gapBefore = (block: string, at: number): string => (at === 0 ? '' : at === 1 && /^(-|1\.) /.test(block) ? '\n' : '\n\n');
      return indent(blocks.map((block, at) => gapBefore(block, at) + block).join(''), marker, ' '.repeat(marker.length));
    });
    return written.length === 0 ? [] : [written.join('\n')];
  }

  /** Markdown has no table without a header, so one whose first row is data gets an empty header. */
  private table(box: Box, indents: number): string[] {
    const captions = box.parts.filter((part) => isBox(part) && part.element.name === 'caption');
    const caption = captions.flatMap((part) => this.blocks(part, indents));
    const grid = gridOf(box);
    const cellText = (cell: Box | null): string => (cell ? this.oneLine(cell).replaceAll('|', '\\|') : '');
    const rows = grid.map((cells) => cells.map(cellText));
    const hasHeader = grid[0].at(-1)?.element.name !== 'td' || grid[0][0]?.parent?.parent?.element.name === 'thead';
    if (!rows.flat().some(Boolean)) return caption;
    const header = (hasHeader && rows.shift()) || [];
    const width = rows.reduce((most, cells) => Math.max(most, cells.length), header.length);
    const row = (cells: string[], filler = ''): string => `| ${Array.from({ length: width }, (_, x) => cells[x] ?? filler).join(' | ')} |`;
    const body = rows.filter((cells) => cells.some(Boolean)).map((cells) => row(cells));
    return [...caption, [row(header), row([], '---'), ...body].join('\n')];
  }
}

export function writeMarkdown(layout: Layout, kept: ReadonlySet<Line>, options: LinkOptions): string {
  return new MarkdownWriter(layout, kept, new Links(options)).blocks(layout.root, 0).join('\n\n');
}
