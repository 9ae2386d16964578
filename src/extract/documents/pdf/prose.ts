// The pieces of a paragraph or a cell as HTML: its lines joined, and the words mended that were broken between them.
import { escapeUTF8 } from 'entities/escape';
import { LEADER, type Line, type Span, textOf, UNSPACED } from './lines.ts';
import type { Piece } from './tables.ts';

const LEADERS = new RegExp(` ?${LEADER.source}`, 'g');
const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const BROKEN_WORD = /(\p{L}{1,40})[-‐\xad]$/u;

/** TeX's older fonts draw an accent as a character of its own, before its letter. */
const COMBINING: Record<string, string> = { '¨': '\u0308', '´': '\u0301', ˆ: '\u0302', '˜': '\u0303', ˇ: '\u030c', '¸': '\u0327' };
const LOOSE_ACCENT = /¨[aeiouy]|´[aeiou]|ˆ[aeiou]|˜[ano]|ˇ[cersz]|¸c/gi;

const accented = ([accent, letter]: string): string => (letter + COMBINING[accent]).normalize();

type Tag = 'code' | 'sup' | 'sub' | null;

/** A raised 6 must not make 106 of 10⁶. */
export function tagOf(span: Span, line: Line): Tag {
  const rise = (line.y - span.y) / line.size;
  const isSmall = span.size < 0.85 * line.size;
  if (rise > 0.2 && (isSmall || /^\d+$/.test(span.text))) return 'sup';
  if (rise < -0.1 && isSmall) return 'sub';
  return span.isFixedWidth && !LEADER.test(span.text) ? 'code' : null;
}

export class Prose {
  /** The words that the document has within a line, in lower case. */
  private readonly words = new Set<string>();

  constructor(lines: Line[]) {
    for (const { text } of lines) for (const word of text.toLowerCase().match(WORD) ?? []) this.words.add(word);
  }

  html(pieces: Piece[]): string {
    const runs: { tag: Tag; text: string }[] = [];
    for (const [i, { line, spans }] of pieces.entries()) {
      const seam = i === 0 ? 'close' : this.seamBetween(pieces[i - 1].spans, spans);
      if (seam === 'hyphen') runs[runs.length - 1].text = runs[runs.length - 1].text.slice(0, -1);
      for (const [at, span] of spans.entries()) {
        const space = (at === 0 ? seam === 'space' : span.followsSpace) ? ' ' : '';
        const [tag, last] = [tagOf(span, line), runs.at(-1)];
        if (last && last.tag === tag) last.text += space + span.text;
        else runs.push({ tag: null, text: space }, { tag, text: span.text });
      }
    }
    const written = runs.map(({ tag, text }) => (tag ? `<${tag}>${escapeUTF8(text)}</${tag}>` : escapeUTF8(text)));
    return written.join('').replace(LEADERS, ' … ').replace(LOOSE_ACCENT, accented);
  }

  /** At a `hyphen`, the hyphen is only the typesetter's. The document's own spelling elsewhere tells that from one in a compound. */
  private seamBetween(above: Span[], below: Span[]): 'space' | 'close' | 'hyphen' {
    const [end, start] = [textOf(above).slice(-50), textOf(below)];
    if (UNSPACED.test(end.slice(-1)) && UNSPACED.test(start[0])) return 'close';
    if (end.endsWith('/') && above[above.length - 1].isFixedWidth && below[0].isFixedWidth) return 'close';
    const [head, tail] = [BROKEN_WORD.exec(end)?.[1], /^\p{L}+/u.exec(start)?.[0]];
    if (head === undefined || tail === undefined) return /\S[-–—]$|:\/\/\S*[/.]$/.test(end) && !/[.]$/.test(end) ? 'close' : 'space';
    const has = (word: string): boolean => this.words.has(word.toLowerCase());
    if (has(head + tail)) return 'hyphen';
    const isCompound = has(`${head}-${tail}`) || !/^\p{Ll}/u.test(tail) || end.includes(`-${head}`) || above[above.length - 1].isFixedWidth;
    return isCompound ? 'close' : 'hyphen';
  }
}
