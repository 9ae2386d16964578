// The JavaScript side of the WebAssembly scanner in assembly/.
import * as protocol from './assembly/protocol.ts';
import { decodeEntities, writeEntity } from './entities.ts';
import { instantiate } from './wasm.ts';

/** A fingerprint of the text that a page shows, without `nav`, `aside`, and any `header` or `footer` outside `main` and `article`. */
export interface TextPrint {
  words: number;
  /** Three numbers for each block of text: the hash of its words, where its shingles end, and the flags `MOSTLY_LINKS` and `STAMP`. */
  blocks: Uint32Array;
  /** Hashes of each four words in a row within a block, in lower case. A shorter block has one; an ideograph is a word. */
  shingles: Uint32Array;
  /** Hashes of the sources of pictures and videos, as they are written. */
  pictures: Uint32Array;
  /** A 53-bit hash of the text, in which case and punctuation count and the amount of white space does not. */
  digest: number;
  /** Of the blocks that hold figures, links and stamps aside: their number, the sum of their hashes, and a bit flipped for each. */
  figures: number;
  figureSum: number;
  figureParity: number;
}

export interface Reference {
  kind: number;
  flags: number;
  /** With its entities decoded. */
  value: string;
  anchorText: string;
}

/** The numbers that stand for the parts of a base URL that an href can depend on. */
export type Settings = readonly [anywhere: number, origin: number, folder: number, page: number];

interface Exports extends Record<'PAGE' | 'SUMMARY' | 'REFERENCE_LIST' | 'LINK_NUMBERS' | 'SHINGLE_LIST', { value: number }> {
  memory: { buffer: ArrayBuffer };
  reserve(length: number): void;
  scan(options: number): void;
  resolveReferences(kind: number, flags: number, withEmpty: number, ...settings: Settings): number;
  hrefsAreFull(): number;
  forgetHrefs(): void;
}

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;
/** Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces. */
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}]/u;

function classifyCharacter(code: number): number {
  const character = String.fromCodePoint(code);
  if (!WORD_CHARACTER.test(character)) return protocol.SEPARATOR;
  // By way of upper case, so that both of Greek's small sigmas fold to one.
  return UNSPACED.test(character) ? protocol.IDEOGRAPH : (character.toUpperCase().toLowerCase().codePointAt(0) ?? code);
}

/** Scans one page at a time. What it tells of a page holds until the next `scan`. */
export class Scanner {
  private readonly wasm: Exports;
  private readonly pageAt: number;
  // These are indexes into `numbers`.
  private readonly summaryAt: number;
  private readonly referencesAt: number;
  private readonly linksAt: number;
  private readonly printAt: number;
  private bytes: Buffer;
  private numbers: Uint32Array;
  /** The size of the largest page so far: WebAssembly memory never shrinks. */
  room = 0;

  /** `resolveHref` gives the caller's number for a URL, or -1. It is asked once for each href in each setting. */
  constructor(resolveHref: (href: string) => number) {
    const host = {
      classifyCharacter,
      decodeEntity: (start: number, end: number, into: number) => writeEntity(this.bytes, start, end, into),
      resolveHref: (start: number, end: number) => resolveHref(this.decode(start, end, 'attribute')),
    };
    this.wasm = instantiate<Exports>('scanner.wasm', host);
    this.pageAt = this.wasm.PAGE.value;
    this.summaryAt = this.wasm.SUMMARY.value >> 2;
    this.referencesAt = this.wasm.REFERENCE_LIST.value >> 2;
    this.linksAt = this.wasm.LINK_NUMBERS.value >> 2;
    this.printAt = this.wasm.SHINGLE_LIST.value >> 2;
    this.bytes = Buffer.from(this.wasm.memory.buffer);
    this.numbers = new Uint32Array(this.wasm.memory.buffer);
  }

  scan(utf8: Uint8Array, options: number): void {
    if (utf8.length > this.room) this.grow(utf8.length);
    this.wasm.reserve(utf8.length);
    this.bytes.set(utf8, this.pageAt);
    this.wasm.scan(options);
  }

  /** A number in the summary. */
  count(field: number): number {
    return this.numbers[this.summaryAt + field];
  }

  /** A span in the summary, of which at most `maxBytes` are read. */
  text(field: number, place: 'attribute' | 'text', maxBytes: number): string | null {
    const start = this.count(field);
    return start === 0 ? null : this.decode(start, Math.min(this.count(field + 1), start + maxBytes), place);
  }

  /** The references whose kind is among these bits, in the page's order. */
  references(kinds: number): Reference[] {
    const found: Reference[] = [];
    if ((this.count(protocol.KINDS) & kinds) === 0) return found;
    const { numbers } = this;
    const end = this.referencesAt + this.count(protocol.REFERENCES) * protocol.REFERENCE_FIELDS;
    for (let at = this.referencesAt; at < end; at += protocol.REFERENCE_FIELDS) {
      const kind = numbers[at + protocol.KIND];
      if ((kind & kinds) === 0) continue;
      const place = kind & (protocol.STYLE_SHEET | protocol.SCRIPT_TEXT | protocol.IMPORT_MAP) ? 'raw' : 'attribute';
      found.push({
        kind,
        flags: numbers[at + protocol.FLAGS],
        value: this.decode(numbers[at + protocol.SPAN], numbers[at + protocol.SPAN + 1], place),
        anchorText: this.decode(numbers[at + protocol.ANCHOR_TEXT], numbers[at + protocol.ANCHOR_TEXT + 1], 'raw').trim(),
      });
    }
    return found;
  }

  /** Resolves the references of one kind that have these flags, and returns how many numbers `linkNumber` now has. */
  resolve(kind: number, flags: number, settings: Settings, withEmpty: boolean): number {
    return this.wasm.resolveReferences(kind, flags, Number(withEmpty), settings[0], settings[1], settings[2], settings[3]);
  }

  linkNumber(index: number): number {
    return this.numbers[this.linksAt + index];
  }

  hrefsAreFull(): boolean {
    return this.wasm.hrefsAreFull() !== 0;
  }

  forgetHrefs(): void {
    this.wasm.forgetHrefs();
  }

  textPrint(): TextPrint {
    const blocksAt = this.count(protocol.SHINGLES);
    const picturesAt = blocksAt + this.count(protocol.BLOCKS) * 3;
    const all = this.numbers.slice(this.printAt, this.printAt + picturesAt + this.count(protocol.PICTURES));
    return {
      words: this.count(protocol.WORDS),
      blocks: all.subarray(blocksAt, picturesAt),
      shingles: all.subarray(0, blocksAt),
      pictures: all.subarray(picturesAt),
      digest: this.count(protocol.DIGEST_HIGH) * 2 ** 32 + this.count(protocol.DIGEST_LOW),
      figures: this.count(protocol.FIGURES),
      figureSum: this.count(protocol.FIGURE_SUM),
      figureParity: this.count(protocol.FIGURE_PARITY),
    };
  }

  /** Growing detaches the views, so it is done in large steps. */
  private grow(length: number): void {
    this.room = 2 ** Math.ceil(Math.log2(Math.max(length, 1 << 20)));
    this.wasm.reserve(this.room);
    this.bytes = Buffer.from(this.wasm.memory.buffer);
    this.numbers = new Uint32Array(this.wasm.memory.buffer);
  }

  private decode(start: number, end: number, place: 'attribute' | 'text' | 'raw'): string {
    const text = this.bytes.toString(undefined, start, end);
    if (place === 'raw') return text;
    return decodeEntities(text.includes('\0') ? text.replaceAll('\0', '\ufffd') : text, place);
  }
}
