// GitHub-flavoured Markdown.
import type { Node } from '../../flat/document.ts';
import { ADDRESS_MARK, destination } from '../draft.ts';
import type { AlertKind } from '../read/alerts.ts';
import { decodeFragment } from '../read/footnotes.ts';
import { type Format, type ListItem, type Run, Style, TEXT_STYLES } from '../read/format.ts';
import { escapeLineStart, fenced, mayStartBlock } from './escapes.ts';
import { writeInline } from './inline.ts';
import { FRAGMENT_MARK, type Links } from './links.ts';
import type { Sections } from './sections.ts';

/** To a reader that knows no footnotes, a note of one word, with or without a title after it, defines a link to that word. */
const LIKE_LINK_DEFINITION = /^\S+(?: +["'(].*)?$/;

function indent(text: string, first: string, others: string): string {
  if (!text.includes('\n')) return first + text;
  const indented = text.replace(/\n(?=[^\n])/g, `\n${others}`);
  const blank = others.trimEnd();
  return first + (blank === '' ? indented : indented.replace(/\n(?![^\n])/g, `\n${blank}`));
}

const needsCare = ({ style, hasSigns, text }: Run): boolean => hasSigns && (style > TEXT_STYLES || text.includes('\n'));

/** A list of only a line and a sublist stays tight. */
function joinInItem(blocks: string[]): string {
  if (blocks.length === 1) return blocks[0];
  return blocks.map((block, at) => (at === 0 ? '' : at === 1 && /^(?:-|1\.) /.test(block) ? '\n' : '\n\n') + block).join('');
}

export class MarkdownFormat implements Format {
  constructor(
    private readonly links: Links,
    private readonly sections: Sections,
  ) {}

  /** The blocks as one draft, in which links within the page lead to their sections, or else to the page on the web. */
  finish(blocks: string[], linksWithin: 'slugs' | 'urls' = 'slugs'): string {
    const pieces = blocks.join('\n\n').split(FRAGMENT_MARK);
    for (let i = 1; i < pieces.length; i += 2) {
      const slug = linksWithin === 'slugs' && this.sections.slugOf(decodeFragment(pieces[i]));
      pieces[i] = slug ? destination(`#${slug}`) : `${ADDRESS_MARK}${this.links.own}#${pieces[i]}${ADDRESS_MARK}`;
    }
    return pieces.join('');
  }

  paragraph(runs: Run[]): string {
    if (runs.length === 0) return '';
    if (!mayStartBlock(runs[0].text) && !runs.some(needsCare)) return writeInline(runs, this.links);
    if (runs.length > 1 && runs.some((run) => run.style & Style.displayFormula)) return this.aroundFormulas(runs);
    const text = writeInline(runs, this.links);
    if (!text.includes('\n')) return escapeLineStart(text.trim());
    // Two breaks in a row end a paragraph.
    const paragraphs = text.trim().split(/\n(?: ?\n)+/);
    return paragraphs
      .map((lines) =>
        lines
          .split('\n')
          .map((line) => escapeLineStart(line.trim()))
          .join('  \n'),
      )
      .join('\n\n');
  }

  heading(level: number, runs: Run[], after: Node, element: Node): string {
    const text = writeInline(runs, this.links).trim();
    if (text === '') return '';
    this.sections.add({ after, element, runs, draft: text });
    return `${'#'.repeat(level)} ${text.endsWith('#') ? text.replace(/(?<=^| )#+$/, '\\$&') : text}`;
  }

  code(code: string, language?: () => string): string {
    return code && fenced(code, language?.() ?? '');
  }

  rule(): string {
    return '* * *';
  }

  quote(blocks: string[], alert?: AlertKind): string {
    if (blocks.length === 0) return '';
    // A list that does not start at 1 cannot interrupt a paragraph, nor can a table.
    const opening = alert ? `[!${alert}]${/^(?:\d+\. |\|)/.test(blocks[0]) ? '\n\n' : '\n'}` : '';
    return indent(opening + blocks.join('\n\n'), '> ', '> ');
  }

  list(items: ListItem[]): string {
    const written = items.map(({ blocks, number, label, isDone }) => {
      const marker = number === undefined ? '- ' : `${number}. `;
      const opening = isDone === undefined ? label && `${label}.` : isDone ? '[x]' : '[ ]';
      const gap = opening && /^(?:```|[-#>|]|\d+\. )/.test(blocks[0]) ? '\n\n' : ' ';
      return indent((opening ? opening + gap : '') + joinInItem(blocks), marker, ' '.repeat(marker.length));
    });
    return written.join('\n');
  }

  footnote(label: string, [first = '', ...rest]: string[]): string {
    const isParagraph = !/^(?:```|[-#>|] |\d+\. )/.test(first);
    const opening = isParagraph ? first.replace(/\s*\n/g, ' ') : '';
    const line = opening === '' || LIKE_LINK_DEFINITION.test(opening) ? `${opening || '↩'} ↩` : opening;
    return indent([line, ...(isParagraph ? rest : [first, ...rest])].join('\n\n'), `[^${label}]: `, '    ');
  }

  cell(runs: Run[]): string {
    const text = runs.length === 0 ? '' : writeInline(runs, this.links).trim();
    if (!text.includes('|')) return text;
    // The bars in an address are encoded when the draft is completed.
    return text.replace(/[\0\x01][^\0\x01]*[\0\x01]|\|/g, (found) => (found === '|' ? '\\|' : found));
  }

  row(cells: string[]): string {
    return ['|', cells.join(' | '), '|'].join(' ');
  }

  /** Markdown has no table without a header, so one whose first row is data gets an empty header. */
  table(header: string[] | null, rows: string[], width: number): string {
    const labels = Array.from({ length: width }, (_, x) => header?.[x] ?? '');
    return [this.row(labels), this.row(labels.map(() => '---'))].concat(rows).join('\n');
  }

  /** A displayed formula is a block of its own. */
  private aroundFormulas(runs: Run[]): string {
    const groups: Run[][] = [[]];
    for (const run of runs) {
      if (run.style & Style.displayFormula) groups.push([run], []);
      else groups[groups.length - 1].push(run);
    }
    const blocks = groups.map((group) => this.paragraph(group));
    return blocks.filter(Boolean).join('\n\n');
  }
}
