// The JavaScript side of the WebAssembly tree builder in scan/assembly/tree/.
import { DraglineError } from '../../base/errors.ts';
import { formatCount } from '../../base/units.ts';
import * as tree from '../../scan/assembly/tree/protocol.ts';
import { writeEntity } from '../../scan/entities.ts';
import { instantiate } from '../../scan/wasm.ts';
import { FlatDocument } from './document.ts';
import { COMPOUNDING_WORDS, CONVENTION_WORDS, HINT_WORDS, MUTING_WORDS } from './hints.ts';
import { ATTRIBUTE_NUMBERS, ATTRIBUTE_TRAITS, Flag, splitWords, TAG_ALIASES, TAG_NAMES, TAG_TRAITS, Tag, type TagName } from './names.ts';

type Global = 'PAGE' | 'text' | 'attributes' | 'columns' | 'nodeCount' | 'attributeCount' | 'textLength' | 'body';

interface Exports extends Record<Global, { value: number }> {
  memory: { buffer: ArrayBuffer };
  allocate(pageBytes: number, nodes: number): void;
  define(table: number, length: number, number: number, traits: number): void;
  build(length: number, options: number): number;
}

const MAX_PAGE_BYTES = 64 * 2 ** 20;
/** Elements and runs of text together. A page may have as many attributes. */
const MAX_NODES = 5_000_000;
/** Pages up to these sizes share one builder. WebAssembly memory never shrinks, so a larger page gets a builder of its own. */
const USUAL_PAGE_BYTES = 4 * 2 ** 20;
const USUAL_NODES = 250_000;

class Builder {
  private readonly wasm: Exports;
  private readonly bytes: Buffer;
  private readonly numbers: Int32Array;

  constructor(
    pageBytes: number,
    private readonly capacity: number,
  ) {
    const decodeEntity = (start: number, end: number, into: number): void => writeEntity(this.bytes, start, end, into);
    this.wasm = instantiate<Exports>('tree.wasm', { decodeEntity });
    this.wasm.allocate(pageBytes, capacity);
    this.bytes = Buffer.from(this.wasm.memory.buffer);
    this.numbers = new Int32Array(this.wasm.memory.buffer);
    this.defineNames();
  }

  /** Null if the page has too many nodes. Unless it is a `copy`, the document holds on to this builder's memory. */
  build(source: Buffer, options: number, copy: boolean): FlatDocument | null {
    const { wasm, numbers } = this;
    this.bytes.set(source, wasm.PAGE.value);
    if (!wasm.build(source.length, options)) return null;
    const view = (start: number, length: number): Int32Array => numbers.subarray(start, start + length);
    const [columnsAt, size] = [wasm.columns.value >> 2, wasm.nodeCount.value];
    const views = Array.from({ length: tree.COLUMNS }, (_, column) => view(columnsAt + column * this.capacity, size));
    views.push(view(wasm.attributes.value >> 2, wasm.attributeCount.value * tree.ATTRIBUTE_FIELDS));
    const columns = copy ? copied(views) : views;
    const text = this.bytes.toString('utf16le', wasm.text.value, wasm.text.value + 2 * wasm.textLength.value);
    return new FlatDocument({ source, text, columns, attributes: columns[tree.COLUMNS], body: wasm.body.value });
  }

  private define(table: number, name: string, number: number, traits: number): void {
    this.wasm.define(table, this.bytes.write(name, this.wasm.PAGE.value), number, traits);
  }

  private defineNames(): void {
    for (let tag = Tag.html; tag < TAG_NAMES.length; tag++) this.define(tree.TAG_TABLE, TAG_NAMES[tag], tag, 0);
    for (const [alias, tag] of TAG_ALIASES) this.define(tree.TAG_TABLE, alias, tag, 0);
    for (const [trait, names] of TAG_TRAITS) {
      for (const name of splitWords(names)) this.define(tree.TAG_TABLE, name, Tag[name as TagName], trait);
    }
    for (const [name, traits] of Object.entries(ATTRIBUTE_TRAITS)) {
      this.define(tree.ATTRIBUTE_TABLE, name, ATTRIBUTE_NUMBERS.get(name) ?? 0, traits);
    }
    for (const [hint, words] of HINT_WORDS) for (const word of splitWords(words)) this.define(tree.WORD_TABLE, word, hint, 0);
    for (const word of splitWords(COMPOUNDING_WORDS)) this.define(tree.WORD_TABLE, word, 0, tree.COMPOUNDS);
    for (const word of splitWords(MUTING_WORDS)) this.define(tree.WORD_TABLE, word, 0, tree.MUTES);
    for (const word of splitWords(CONVENTION_WORDS)) this.define(tree.WORD_TABLE, word, 0, Flag.conventional);
  }
}

/** Into one buffer, since each new one costs as much as copying some kilobytes. */
function copied(views: Int32Array[]): Int32Array[] {
  const length = views.reduce((sum, view) => sum + view.length, 0);
  const all = new Int32Array(Buffer.allocUnsafeSlow(4 * length).buffer);
  let at = 0;
  return views.map((view) => {
    all.set(view, at);
    at += view.length;
    return all.subarray(at - view.length, at);
  });
}

let shared: Builder | undefined;

/** `utf8` must be valid. */
export function buildTree(utf8: Buffer, isXml = false): FlatDocument {
  if (utf8.length > MAX_PAGE_BYTES) throw new DraglineError(`The page is over the limit of ${MAX_PAGE_BYTES / 2 ** 20} MiB for reading.`);
  const options = isXml ? tree.IS_XML : 0;
  shared ??= new Builder(USUAL_PAGE_BYTES, USUAL_NODES);
  const usual = utf8.length <= USUAL_PAGE_BYTES ? shared.build(utf8, options, true) : null;
  const document = usual ?? new Builder(utf8.length, MAX_NODES).build(utf8, options, false);
  if (!document)
    throw new DraglineError(`The page is over the limit of ${formatCount(MAX_NODES)} elements and texts, or as many attributes.`);
  return document;
}
