// Breaks blocks of Markdown into the pieces that a passage may be made of. A block that fits is one piece.
import { type Block, blocksOf } from './blocks.ts';

/** How much it harms to cut before a piece. */
export const Bond = { block: 0, item: 1, introduced: 2, sentence: 3, word: 4, heading: 5 } as const;

export interface Piece {
  text: string;
  /** What stands between it and the piece before, where they stay together. */
  gap: string;
  bond: number;
}

/** A link or a code span counts as one word. Chinese and Japanese have no spaces, so there a stop ends one too. */
const WORD = /(?:!?\[(?:\\.|[^\]\\]){0,500}\]\(\S{0,2000}?\)|`[^`\n]{1,500}`|[^\s。！？])+[。！？]*\s*|[。！？]+\s*/g;
const SENTENCE_END = /[.!?]["'”’)*_]*\s+$|[。！？]\s*$|\n$/;
const MARKER = /^(?:[-*+]|\d{1,9}[.)]|\[\^\w+\]:) /;

/** Never through a surrogate pair. */
function slices(text: string, size: number): string[] {
  const found: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = /[\udc00-\udfff]/.test(text[start + size] ?? '') ? start + size - 1 : start + size;
    found.push(text.slice(start, end));
    start = end;
  }
  return found;
}

/** As many of the `texts` in each group as fit. */
function grouped(texts: string[], gap: string, size: number): string[] {
  const groups: string[] = [];
  for (const text of texts) {
    const last = groups.length - 1;
    if (last >= 0 && groups[last].length + gap.length + text.length <= size) groups[last] += gap + text;
    else groups.push(text);
  }
  return groups;
}

const apart = (texts: string[]): Piece[] => texts.map((text) => ({ text, gap: '\n\n', bond: Bond.item }));

function prosePieces(markdown: string, size: number): Piece[] {
  const sentences: string[][] = [[]];
  for (const word of markdown.match(WORD) ?? []) {
    sentences[sentences.length - 1].push(word);
    if (SENTENCE_END.test(word.slice(-10))) sentences.push([]);
  }
  return sentences.flatMap((words) => {
    const sentence = words.join('');
    const texts = sentence.length <= size ? [sentence] : words.flatMap((word) => slices(word, size));
    return texts.map((text, i) => ({ text, gap: '', bond: i === 0 ? Bond.sentence : Bond.word }));
  });
}

/** Each piece is a code block of its own. */
function codePieces(markdown: string, size: number): Piece[] {
  const [opening, ...rest] = markdown.split('\n');
  const closing = rest.pop() ?? '';
  const room = size - opening.length - closing.length - 2;
  if (room < size / 2) return apart(slices(markdown, size));
  const lines = rest.flatMap((line) => (line === '' ? line : slices(line, room)));
  return apart(grouped(lines, '\n', room).map((code) => `${opening}\n${code}\n${closing}`));
}

/** Each piece repeats the header. A row that does not fit under it is cut as text. */
function tablePieces(markdown: string, size: number): Piece[] {
  const [labels, divider, ...rows] = markdown.split('\n');
  const header = `${labels}\n${divider}\n`;
  const room = size - header.length;
  const asText = (row: string): Piece[] => beginning(prosePieces(row, size), '\n\n', Bond.item);
  if (room < size / 4) return [labels, ...rows].flatMap(asText);
  return grouped(rows, '\n', room).flatMap((group) => (group.length > room ? asText(group) : apart([header + group])));
}

/** What is in a long item loses its indent, which would make code of it in a passage that lacks the marker. */
function itemPieces(item: string, size: number): Piece[] {
  if (item.length <= size) return [{ text: item, gap: '', bond: 0 }];
  const marker = MARKER.exec(item)?.[0] ?? '';
  const content = item.slice(marker.length).replace(new RegExp(`\n {1,${marker.length || 1}}`, 'g'), '\n');
  if (marker === '') return prosePieces(item, size);
  const [first, ...rest] = piecesOf(blocksOf(content), size);
  const takesMarker = first !== undefined && !first.text.includes('\n') && marker.length + first.text.length <= size;
  return first === undefined ? [] : [takesMarker ? { ...first, text: marker + first.text } : first, ...rest];
}

function beginning(pieces: Piece[], gap: string, bond: number): Piece[] {
  return pieces.map((piece, i) => (i === 0 ? { ...piece, gap, bond } : piece));
}

function brokenUp({ type, markdown, items }: Block, size: number): Piece[] {
  if (type === 'fence') return codePieces(markdown, size);
  if (type === 'table') return tablePieces(markdown, size);
  if (type === 'blockquote') return piecesOf(blocksOf(markdown.replace(/^ {0,3}> ?/gm, '')), size);
  if (items.length === 0) return prosePieces(markdown, size);
  return items.flatMap((item, i) => beginning(itemPieces(item, size), items[i - 1]?.length > size ? '\n\n' : '\n', Bond.item));
}

/** None is longer than `size`. */
export function piecesOf(blocks: Block[], size: number): Piece[] {
  return blocks.flatMap((block, i) => {
    const before: Block | undefined = blocks[i - 1];
    const bond = before?.type === 'heading' ? Bond.heading : before?.markdown.endsWith(':') ? Bond.introduced : Bond.block;
    const pieces = block.markdown.length <= size ? apart([block.markdown]) : brokenUp(block, size);
    return beginning(pieces, '\n\n', bond);
  });
}
