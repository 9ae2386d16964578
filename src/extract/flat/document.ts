// A page as columns of numbers, with one string for all its text. Strings are made only for what is asked for.

import * as tree from '../../scan/assembly/tree/protocol.ts';
import { ATTRIBUTE_COUNT_BITS, ATTRIBUTE_FIELDS } from '../../scan/assembly/tree/protocol.ts';
import { decodeEntities } from '../../scan/entities.ts';
import { ATTRIBUTE_NUMBERS, TAG_NAMES, Tag } from './names.ts';

/** A node is its place in document order. `html` is 0, and a node's descendants follow it. */
export type Node = number;
export const NO_NODE: Node = -1;

export interface Tables {
  /** The page, in UTF-8. */
  source: Buffer;
  text: string;
  columns: Int32Array[];
  attributes: Int32Array;
  body: Node;
}

const COUNT_MASK = (1 << ATTRIBUTE_COUNT_BITS) - 1;
const NAME = /^.[^\s/>=]*/s;
const LONGEST_NAME = 200;

/** To visit an element's children: `for (let child = node + 1; child < end[node]; child = end[child])`. */
export class FlatDocument {
  readonly source: Buffer;
  /** All that a reader sees, with white space collapsed outside `pre`, and a line feed at each break and around each block. */
  readonly text: string;
  readonly size: number;
  readonly body: Node;
  readonly tag: Int32Array;
  readonly flags: Int32Array;
  readonly parent: Int32Array;
  /** The first node after the node's descendants. */
  readonly end: Int32Array;
  /** The node's part of `text`. */
  readonly textStart: Int32Array;
  readonly textEnd: Int32Array;
  /** How much of an element's text is that of links in it, or is its own if it is a link. */
  readonly linkLength: Int32Array;
  readonly hints: Int32Array;
  /** Equal for elements of one class, and 0 for those of none. */
  readonly classKey: Int32Array;
  /** Places in `source`: of the start tag, and of what lies between the tags. */
  readonly sourceStart: Int32Array;
  readonly contentStart: Int32Array;
  readonly contentEnd: Int32Array;
  /** Those of `perDocument`. In a WeakMap they would outlive their document until the next full collection. */
  readonly answers: Map<unknown, unknown> = new Map();
  private readonly attributeRange: Int32Array;
  private readonly attributeTable: Int32Array;

  constructor({ source, text, columns, attributes, body }: Tables) {
    this.source = source;
    this.text = text;
    this.size = columns[tree.TAG].length;
    this.body = body;
    this.tag = columns[tree.TAG];
    this.flags = columns[tree.FLAGS];
    this.parent = columns[tree.PARENT];
    this.end = columns[tree.END];
    this.textStart = columns[tree.TEXT_START];
    this.textEnd = columns[tree.TEXT_END];
    this.linkLength = columns[tree.LINK_LENGTH];
    this.hints = columns[tree.HINTS];
    this.classKey = columns[tree.CLASS_KEY];
    this.sourceStart = columns[tree.SOURCE_START];
    this.contentStart = columns[tree.CONTENT_START];
    this.contentEnd = columns[tree.CONTENT_END];
    this.attributeRange = columns[tree.ATTRIBUTES];
    this.attributeTable = attributes;
  }

  /** In lower case. */
  nameOf(element: Node): string {
    return this.tag[element] === Tag.unknown ? this.nameAt(this.sourceStart[element] + 1) : TAG_NAMES[this.tag[element]];
  }

  /** `name` is in lower case. Of two attributes with one name, the first counts. */
  attribute(element: Node, name: string): string | undefined {
    const range = this.attributeRange[element];
    if (range === 0) return undefined;
    const number = ATTRIBUTE_NUMBERS.get(name) ?? 0;
    let at = (range >>> ATTRIBUTE_COUNT_BITS) * ATTRIBUTE_FIELDS;
    for (let left = range & COUNT_MASK; left > 0; left--, at += ATTRIBUTE_FIELDS) {
      if (this.attributeTable[at] === number && (number !== 0 || this.isNamed(at, name))) return this.valueAt(at);
    }
    return undefined;
  }

  attributes(element: Node): Map<string, string> {
    const found = new Map<string, string>();
    const range = this.attributeRange[element];
    let at = (range >>> ATTRIBUTE_COUNT_BITS) * ATTRIBUTE_FIELDS;
    for (let left = range & COUNT_MASK; left > 0; left--, at += ATTRIBUTE_FIELDS) {
      const name = this.nameAt(this.attributeTable[at + 1]);
      if (!found.has(name)) found.set(name, this.valueAt(at));
    }
    return found;
  }

  /**
   * The elements that have an attribute whose name a sticky pattern matches, and whose value `value` matches as it was written.
   * Both patterns are of ASCII. This makes no copy of any name or value.
   */
  withAttribute(name: RegExp, value?: RegExp): Node[] {
    const { attributeRange, attributeTable } = this;
    const markup = bytesAsText(this);
    /** By the attribute's number: 1 if its name matches, and 2 if not. */
    const verdicts = new Uint8Array(ATTRIBUTE_NUMBERS.size + 1);
    const found: Node[] = [];
    for (let element = 0; element < this.size; element++) {
      const range = attributeRange[element];
      let at = (range >>> ATTRIBUTE_COUNT_BITS) * ATTRIBUTE_FIELDS;
      for (let left = range & COUNT_MASK; left > 0; left--, at += ATTRIBUTE_FIELDS) {
        const number = attributeTable[at];
        if (number === 0 || verdicts[number] === 0) {
          name.lastIndex = attributeTable[at + 1];
          verdicts[number] = name.test(markup) ? 1 : 2;
        }
        if (verdicts[number] === 2 || value?.test(markup.slice(attributeTable[at + 2], attributeTable[at + 3])) === false) continue;
        found.push(element);
        break;
      }
    }
    return found;
  }

  /** The `a` elements whose `href` has this scheme, which is in lower case. Most are told by their first byte. */
  linksWithScheme(scheme: string): Node[] {
    const { attributeRange, attributeTable, source } = this;
    const [href, initial] = [ATTRIBUTE_NUMBERS.get('href'), scheme.charCodeAt(0)];
    return this.all(Tag.a).filter((link) => {
      let at = (attributeRange[link] >>> ATTRIBUTE_COUNT_BITS) * ATTRIBUTE_FIELDS;
      for (let left = attributeRange[link] & COUNT_MASK; left > 0; left--, at += ATTRIBUTE_FIELDS) {
        if (attributeTable[at] !== href) continue;
        return (source[attributeTable[at + 2]] | 0x20) === initial && this.valueAt(at).toLowerCase().startsWith(`${scheme}:`);
      }
      return false;
    });
  }

  /** In characters. */
  lengthOf(node: Node): number {
    return this.textEnd[node] - this.textStart[node];
  }

  /** What a reader sees in a node, on one line. */
  textOf(node: Node): string {
    return this.text
      .slice(this.textStart[node], this.textEnd[node])
      .replace(/\s{2,}|[\n\t]/g, ' ')
      .trim();
  }

  /** What stands between an element's tags, as it was written: a script, or markup. */
  sourceOf(element: Node): string {
    return this.source.toString(undefined, this.contentStart[element], this.contentEnd[element]);
  }

  /** True for the node itself too. */
  holds(outer: Node, node: Node): boolean {
    return node >= outer && node < this.end[outer];
  }

  /** The child elements. */
  children(element: Node): Node[] {
    const found: Node[] = [];
    for (let child = element + 1; child < this.end[element]; child = this.end[child]) if (this.tag[child] !== Tag.text) found.push(child);
    return found;
  }

  /** The descendants with this tag. */
  all(tag: number, within: Node = 0): Node[] {
    const tags = this.tag.subarray(0, this.end[within]);
    const found: Node[] = [];
    for (let node = tags.indexOf(tag, within + 1); node >= 0; node = tags.indexOf(tag, node + 1)) found.push(node);
    return found;
  }

  /** The first descendant element that passes the test. */
  find(within: Node, test: (element: Node) => boolean): Node {
    for (let node = within + 1; node < this.end[within]; node++) if (this.tag[node] !== Tag.text && test(node)) return node;
    return NO_NODE;
  }

  /** The innermost node that passes the test, starting with the node itself. */
  closest(node: Node, test: (node: Node) => boolean): Node {
    let outer = node;
    while (outer !== NO_NODE && !test(outer)) outer = this.parent[outer];
    return outer;
  }

  private nameAt(start: number): string {
    return NAME.exec(this.source.toString(undefined, start, start + LONGEST_NAME))?.[0].toLowerCase() ?? '';
  }

  private isNamed(attribute: number, name: string): boolean {
    const start = this.attributeTable[attribute + 1];
    const last = name.length - 1;
    const mayMatch = (this.source[start + last] | 0x20) === (name.charCodeAt(last) | 0x20);
    return mayMatch && this.nameAt(start) === name;
  }

  private valueAt(attribute: number): string {
    return decodeEntities(
      this.source.toString(undefined, this.attributeTable[attribute + 2], this.attributeTable[attribute + 3]),
      'attribute',
    );
  }
}

/** Remembers one answer for each document, for as long as the document lives. */
export function perDocument<Answer>(compute: (document: FlatDocument) => Answer): (document: FlatDocument) => Answer {
  return (document) => {
    if (!document.answers.has(compute)) document.answers.set(compute, compute(document));
    return document.answers.get(compute) as Answer;
  };
}

/** The page with a character for each byte, in which a pattern of ASCII finds the same places as in `source`. */
export const bytesAsText: (document: FlatDocument) => string = perDocument((document) => document.source.toString('latin1'));
