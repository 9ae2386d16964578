// How two versions of a page differ, for people to read. What counts as a change is decided in export/changes.
import { diffWordsWithSpace, structuredPatch } from 'diff';
import type { Corpus } from '../../corpus/corpus.ts';
import { differenceIn, isText, type Pair, partsOf, storedFieldsOf } from '../../export/changes/comparison.ts';
import { changeRows } from '../../export/changes/rows.ts';
import type { Row } from '../../export/fields.ts';
import { isSuccess } from '../../export/selection.ts';
import { PageView } from '../../extract/page-view.ts';
import type { Anchor } from '../../scan/anchors.ts';
import type { StoredPage } from '../../store/reader.ts';
import type { DiffLine, ValueChange } from '../shapes.ts';

/** Of a longer value, only the part that differs is given. */
const LONGEST_VALUE = 300;
const CONTEXT = { characters: 30, lines: 2 };
/** The search for the shortest diff takes time in the square of its length. */
const MOST_EDITS = { lines: 2000, words: 200 };

const written = (value: unknown): string | null => (value === null || typeof value === 'string' ? value : JSON.stringify(value));

/** An ellipsis stands wherever something is left out. */
function excerpts(old: string | null, current: string | null): [string | null, string | null] {
  const [one, other] = [old ?? '', current ?? ''];
  if (one.length <= LONGEST_VALUE && other.length <= LONGEST_VALUE) return [old, current];
  const shorter = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shorter && one[head] === other[head]) head++;
  while (head + tail < shorter && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const start = Math.max(0, head - CONTEXT.characters);
  function excerpt(text: string | null): string | null {
    if (text === null) return null;
    const end = Math.min(text.length, text.length - tail + CONTEXT.characters, start + LONGEST_VALUE);
    // A slice would keep the whole page's text alive.
    return Buffer.from(`${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`).toString();
  }
  return [excerpt(old), excerpt(current)];
}

/** The links that only `one` has. */
function linksOnlyIn(one: Anchor[], other: Anchor[]): string {
  const lineOf = ({ to, text, nofollow }: Anchor): string => [text, to, nofollow && '(nofollow)'].filter(Boolean).join(' ');
  const known = new Set(other.map(lineOf));
  return [...new Set(one.map(lineOf))].filter((line) => !known.has(line)).join('\n');
}

/** The values of the two bodies that differ, by field. */
async function bodyValues(corpus: Corpus, pair: Pair): Promise<[Row, Row]> {
  const isReadable = (version: StoredPage): boolean => isSuccess(version) && isText(version.contentType);
  const contents =
    isReadable(pair.before) && isReadable(pair.after) ? [await corpus.content(pair.before), await corpus.content(pair.after)] : [];
  const [old, current] = contents.map((content) => content && new PageView({ url: pair.after.url, ...content }));
  const values: [Row, Row] = [{}, {}];
  if (!old || !current) return values;
  for (const part of partsOf({}, pair, old, current)) {
    // The whole body's text is there to catch what the other parts miss.
    const found = part.field === 'body' && Object.keys(values[0]).length > 0 ? null : differenceIn(part, old, current);
    if (!found) continue;
    const lists = found as [Anchor[], Anchor[]];
    const lone = part.field === 'links' ? [linksOnlyIn(lists[0], lists[1]), linksOnlyIn(lists[1], lists[0])] : [];
    [values[0][part.field], values[1][part.field]] = lone.some(Boolean) ? lone : found;
  }
  return values;
}

export async function valueChanges(corpus: Corpus, pair: Pair): Promise<ValueChange[]> {
  const stored = (version: StoredPage): Row => Object.fromEntries(storedFieldsOf(pair).map((field) => [field, version[field]]));
  const [old, current] = await bodyValues(corpus, pair);
  const rows = changeRows(pair.after, { ...stored(pair.before), ...old }, { ...stored(pair.after), ...current });
  return rows.map((row) => {
    const [before, after] = excerpts(written(row.old), written(row.new));
    return { field: row.field, old: before, new: after };
  });
}

const plainLine = (change: DiffLine['change'], text: string): DiffLine => ({ change, pieces: [{ text }] });

/** Where as many lines come as go, each is taken for an edit of its counterpart, and the words that differ are marked. */
function editedLines(removed: string[], added: string[]): DiffLine[] {
  const edits =
    removed.length === added.length
      ? removed.map((line, i) => diffWordsWithSpace(line, added[i], { maxEditLength: MOST_EDITS.words }))
      : [];
  const side = (change: 'removed' | 'added', lines: string[]): DiffLine[] =>
    lines.map((line, i) => {
      const own = edits[i]?.filter((piece) => piece[change] || (!piece.added && !piece.removed));
      return own ? { change, pieces: own.map((piece) => ({ text: piece.value, isMarked: piece[change] })) } : plainLine(change, line);
    });
  return [...side('removed', removed), ...side('added', added)];
}

export function lineDiff(oldText: string, newText: string): DiffLine[] {
  const [old, current] = [oldText, newText].map((text) => text.split('\n').filter((line) => line.trim() !== ''));
  const [one, other] = [old, current].map((lines) => lines.map((line) => `${line}\n`).join(''));
  const patch = structuredPatch('', '', one, other, '', '', { context: CONTEXT.lines, maxEditLength: MOST_EDITS.lines });
  if (!patch) return [...old.map((line) => plainLine('removed', line)), ...current.map((line) => plainLine('added', line))];
  return patch.hunks.flatMap(({ lines: hunk }, i) => {
    const lines = i > 0 ? [plainLine('gap', '')] : [];
    let [removed, added]: string[][] = [[], []];
    for (const line of [...hunk, '']) {
      if (line[0] === '-') removed.push(line.slice(1));
      else if (line[0] === '+') added.push(line.slice(1));
      else {
        lines.push(...editedLines(removed, added), ...(line ? [plainLine('same', line.slice(1))] : []));
        [removed, added] = [[], []];
      }
    }
    return lines;
  });
}
