// A text's terms as the index takes them. Making a string of each word and looking it up was a fifth of indexing, so assembly/ works on
// bytes: it cuts the text at the ASCII characters that no word holds, and remembers what `termsOf` made of each piece.
import { instantiate } from '../scan/wasm.ts';
import { termsOf } from './terms.ts';

interface Exports extends Record<'OUTPUT' | 'LESSON' | 'TEXT', { value: number }> {
  memory: { buffer: ArrayBuffer };
  prepare(seed: number): void;
  reserve(length: number): void;
  translate(from: number, end: number): number;
  pieceEnd(): number;
  takeOutput(): number;
  teach(start: number, size: number): number;
}

const MOST_BYTES_OF_CHARACTER = 3;

const wasm = instantiate<Exports>('pieces.wasm', {});
const [OUTPUT, LESSON, TEXT] = [wasm.OUTPUT.value, wasm.LESSON.value, wasm.TEXT.value];
let memory = Buffer.alloc(0);
wasm.prepare(Math.random() * 2 ** 30);

/** Gives where the text ends. */
function load(text: string): number {
  wasm.reserve(MOST_BYTES_OF_CHARACTER * text.length);
  // Growing detaches the view, which leaves it empty.
  if (memory.length === 0) memory = Buffer.from(wasm.memory.buffer);
  return TEXT + memory.write(text, TEXT);
}

function termsText(start: number, end: number): string {
  const terms = termsOf(memory.toString(undefined, start, end));
  return terms.length === 0 ? '' : `${terms.join(' ')} `;
}

/** The room for a lesson is larger than any that is kept, so one that is cut short is refused. */
const teach = (start: number, terms: string): boolean => wasm.teach(start, memory.write(terms, LESSON, TEXT - LESSON)) !== 0;

const takeOutput = (): string => memory.toString(undefined, OUTPUT, wasm.takeOutput());

/** Each term is followed by a space. */
export function indexedForm(text: string): string {
  const end = load(text);
  let form = '';
  for (let at = wasm.translate(TEXT, end); at < end; at = wasm.translate(at, end)) {
    const pieceEnd = wasm.pieceEnd();
    const terms = termsText(at, pieceEnd);
    if (pieceEnd > at && teach(at, terms)) continue;
    form += takeOutput() + terms;
    at = pieceEnd;
  }
  return form + takeOutput();
}
