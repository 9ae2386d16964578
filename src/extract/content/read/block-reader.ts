// What the readers of lists and tables need of the reader that calls them.
import type { FlatDocument, Node } from '../../flat/document.ts';
import { Flag } from '../../flat/names.ts';
import type { Format } from './format.ts';
import type { InlineReader } from './inline.ts';
import type { Marks } from './marks.ts';

/** The flags of an element that is a block or holds one. */
export const BOX: number = Flag.block | Flag.holdsBlock;

/** `style` and `href` are those of the elements around the node. */
export interface BlockReader {
  readonly document: FlatDocument;
  readonly marks: Marks;
  readonly format: Format;
  readonly inline: InlineReader;
  readonly omitted: Uint8Array;
  add(block: string): void;
  endParagraph(): void;
  /** The blocks that `read` adds, one level further in. */
  nested(read: () => void): string[];
  readNode(node: Node, style: number, href: string | undefined): void;
  readChildren(element: Node, style: number, href: string | undefined): void;
}
