// A page's signature is stored, so its layout may only grow. It has three parts. The first describes the page's own text, without its
// host's template, and finds near copies. The second describes all of the text, so that it depends on nothing the crawl has learnt,
// and tells how much two versions of a page differ. The third describes its figures; signatures of release 0.1 end before it.
import type { TextPrint } from '../../scan/scanner.ts';

/** `TextPrint.blocks` has three numbers for each block. */
export const BLOCK_LENGTH = 3;

/** One-permutation MinHash: a byte of the least hash in each bin. All zero for a page with too little text of its own. */
const BINS = 64;
/** Parity sketches: each shingle, or each block with its position, flips one bit, so two sketches differ by what the pages do. */
const SHINGLE_PARITY = { start: 64, end: 80 };
const ORDER_PARITY = { start: 80, end: 88 };
/** Numbers of 16 bits. */
const [WORDS, BLOCKS, OWN_SHINGLES, HOST] = [88, 90, 92, 94];
/** Numbers of 16, 32 and 32 bits. */
const [FIGURES, FIGURE_SUM] = [96, 98];
const FIGURE_PARITY = { start: 102, end: 106 };
const LENGTH = 106;

const FEWEST_SHINGLES = 12;
const BANDS = 5;
const BAND_ROWS = 5;
const EMPTY_BIN = 2 ** 26;

const least = new Int32Array(BINS);
const parity = new Uint8Array(128);

const numberAt = (signature: Uint8Array, at: number): number => signature[at] | (signature[at + 1] << 8);

function putNumber(signature: Uint8Array, at: number, value: number): void {
  signature[at] = value;
  signature[at + 1] = value >>> 8;
}

/** `template` is non-zero for each block that is not the page's own. */
export function signatureOf(text: TextPrint, template: Uint8Array, host: number): Uint8Array {
  const { blocks, words } = text;
  const signature = Buffer.allocUnsafe(LENGTH).fill(0);
  least.fill(EMPTY_BIN);
  parity.fill(0);
  const own = sketchBlocks(text, template, signature);
  if (own >= FEWEST_SHINGLES) putMinHash(signature);
  putShingleParity(signature);
  putNumber(signature, WORDS, words);
  putNumber(signature, BLOCKS, blocks.length / BLOCK_LENGTH);
  putNumber(signature, OWN_SHINGLES, Math.min(own, 0xffff));
  putNumber(signature, HOST, host);
  putNumber(signature, FIGURES, text.figures);
  signature.writeUInt32LE(text.figureSum, FIGURE_SUM);
  signature.writeUInt32LE(text.figureParity, FIGURE_PARITY.start);
  return signature;
}

/** Gives the number of the page's own shingles. */
function sketchBlocks({ blocks, shingles }: TextPrint, template: Uint8Array, signature: Uint8Array): number {
  let own = 0;
  for (let block = 0, start = 0; block * BLOCK_LENGTH < blocks.length; block++) {
    const end = blocks[block * BLOCK_LENGTH + 1];
    const place = Math.imul(blocks[block * BLOCK_LENGTH], 2 * block + 1) >>> 26;
    const isOwn = block >= template.length || template[block] === 0;
    signature[ORDER_PARITY.start + (place >>> 3)] ^= 1 << (place & 7);
    sketch(shingles, start, end, isOwn);
    if (isOwn) own += end - start;
    start = end;
  }
  return own;
}

function putShingleParity(signature: Uint8Array): void {
  for (let bit = 0; bit < parity.length; bit++) signature[SHINGLE_PARITY.start + (bit >>> 3)] |= parity[bit] << (bit & 7);
}

function sketch(shingles: Uint32Array, start: number, end: number, own: boolean): void {
  for (let i = start; i < end; i++) {
    const hash = shingles[i] | 0;
    parity[hash & 127] ^= 1;
    if (!own) continue;
    // The lesser of two, without a branch that could not be predicted.
    const lead = (hash & (EMPTY_BIN - 1)) - least[hash >>> 26];
    least[hash >>> 26] += lead & (lead >> 31);
  }
}

/** An empty bin borrows from the next full one, so that short texts can be compared too. */
function putMinHash(signature: Uint8Array): void {
  for (let bin = 0; bin < BINS; bin++) {
    let lender = bin;
    // Each bin has a stride of its own, or neighbours would all borrow the same shingle. An odd stride visits every bin.
    while (least[lender] === EMPTY_BIN) lender = (lender + 10 * bin + 1) & (BINS - 1);
    signature[bin] = Math.imul(least[lender] + bin, 0x9e3779b1) >>> 24;
  }
}

const hasMinHash = (signature: Uint8Array): boolean => numberAt(signature, OWN_SHINGLES) >= FEWEST_SHINGLES;

/**
 * The keys under which to index a page: integers below 2^43. Pages with nine tenths of their shingles in common share one 99 times
 * in 100. A page with too little text of its own has none.
 */
export function bandsOf(signature: Uint8Array): number[] {
  const bands: number[] = [];
  if (!hasMinHash(signature)) return bands;
  for (let band = 0; band < BANDS; band++) {
    let key = band;
    for (let row = 0; row < BAND_ROWS; row++) key = key * 256 + signature[band * BAND_ROWS + row];
    bands.push(key);
  }
  return bands;
}

/** The share of their own shingles that two pages have in common, roughly. */
export function resemblance(a: Uint8Array, b: Uint8Array): number {
  if (!hasMinHash(a) || !hasMinHash(b)) return 0;
  let same = 0;
  for (let bin = 0; bin < BINS; bin++) if (a[bin] === b[bin]) same++;
  return same / BINS;
}

export function onSameHost(a: Uint8Array, b: Uint8Array): boolean {
  return numberAt(a, HOST) === numberAt(b, HOST);
}

function bitsApart(a: Uint8Array, b: Uint8Array, { start, end }: { start: number; end: number }): number {
  let count = 0;
  for (let at = start; at < end; at++) for (let bits = a[at] ^ b[at]; bits !== 0; bits &= bits - 1) count++;
  return count;
}

/** Two pages differ in at least this many blocks of figures. It seldom passes 20, however many there are. */
export const figuresApart = (a: Uint8Array, b: Uint8Array): number => bitsApart(a, b, FIGURE_PARITY);

/** How many blocks of figures one page adds to the other's, or null if each has some that the other lacks. */
export function addedFigures(a: Uint8Array, b: Uint8Array): number | null {
  if (a.length < LENGTH || b.length < LENGTH) return 0;
  const added = Math.abs(numberAt(a, FIGURES) - numberAt(b, FIGURES));
  if (added > 0) return figuresApart(a, b) <= added ? added : null;
  return bitsApart(a, b, { start: FIGURE_SUM, end: FIGURE_PARITY.end }) === 0 ? 0 : null;
}

/**
 * Whether a page has changed by more than a clock or a counter would change it: those rewrite a few shingles in a few blocks, and
 * leave the rest in place. Without text on either side there is no telling, and any change counts.
 */
export function changedMuch(before: Uint8Array | null, after: Uint8Array | null): boolean {
  if (before === null || after === null) return true;
  const growth = Math.abs(numberAt(before, WORDS) - numberAt(after, WORDS));
  const shingles = bitsApart(before, after, SHINGLE_PARITY);
  return numberAt(before, BLOCKS) !== numberAt(after, BLOCKS) || growth > 3 || shingles > 22 || bitsApart(before, after, ORDER_PARITY) > 6;
}
