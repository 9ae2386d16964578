// What a line shares with others by where it stands in the tree: its peers, its record, its way to the headline and the core.
import { Tag, tagSet } from '../../flat/names.ts';
import type { Box, Line } from './layout.ts';
import { groupOf, holds } from './measures.ts';
import type { Survey } from './survey.ts';

/** Lines that are reached through the same tags and classes, such as an article's paragraphs or the names in a list of products. */
export interface Peers {
  count: number;
  length: number;
  linkLength: number;
  prose: number;
}

const KEY_BITS = 0x3fffffff;
const FAR = 99;
const joined = (key: number, next: number): number => (Math.imul(key ^ (key >>> 15), 0x2c1b3c6d) + next) & KEY_BITS;

/** A value for each box, by its index, worked out from its parent's. */
export function inherit<Value>({ boxes }: Survey, outermost: Value, next: (box: Box, outer: Value) => Value): Value[] {
  const values: Value[] = [];
  for (const box of boxes) values.push(next(box, box.parent ? values[box.parent.index] : outermost));
  return values;
}

/** For each line. */
export function findPeers(page: Survey): Peers[] {
  const paths = inherit(page, 0, (box, outer) => joined(outer, box.end - box.start > 1 ? box.tag : box.kind));
  const groups = new Map<number, Peers>();
  return page.lines.map((line) => {
    const key = joined(paths[line.box.index], groupOf(line).kind);
    let peers = groups.get(key);
    if (!peers) {
      peers = { count: 0, length: 0, linkLength: 0, prose: 0.0 };
      groups.set(key, peers);
    }
    peers.count++;
    peers.length += line.length;
    peers.linkLength += line.linkLength;
    peers.prose += page.prose.between(line.index, line.index + 1);
    return peers;
  });
}

export interface Records {
  /** For each box, the nearest around it that is one of a row of like boxes: a card, a post, a comment. Else the root. */
  nearest: Box[];
  /** For each box of several lines, how many of its siblings are of its kind. */
  alike: number[];
}

export function findRecords(page: Survey): Records {
  const keys = page.boxes.map((box) => (box.parent && box.end - box.start > 1 ? joined(box.parent.index, box.kind) : -1));
  const counts = new Map<number, number>();
  for (const key of keys) if (key >= 0) counts.set(key, (counts.get(key) ?? 0) + 1);
  const alike = keys.map((key) => (key < 0 ? 0 : (counts.get(key) ?? 0)));
  return { alike, nearest: inherit(page, page.root, (box, outer) => (alike[box.index] >= 3 ? box : outer)) };
}

/** For each box, the outermost around it that does not hold `anchor`; null for those that do. Its parent is what the two share. */
export function branchesFrom(page: Survey, anchor: Box): (Box | null)[] {
  return inherit<Box | null>(page, null, (box, outer) => (holds(box, anchor) ? null : (outer ?? box)));
}

const CELLS = tagSet('td th');
const TERMS = tagSet('dd dt');

/** How many boxes lie between a line and the nearest of each sort around it. */
export class Ancestry {
  paragraph = FAR;
  item = FAR;
  cell = FAR;
  code = FAR;
  term = FAR;
  article = FAR;

  of(line: Line): this {
    this.paragraph = this.item = this.cell = this.code = this.term = this.article = FAR;
    let steps = 0;
    for (let box: Box | null = line.box; box && steps < FAR; box = box.parent, steps++) {
      const { tag } = box;
      if (tag === Tag.div) continue;
      if (tag === Tag.p) this.paragraph = Math.min(this.paragraph, steps);
      else if (tag === Tag.li) this.item = Math.min(this.item, steps);
      else if (tag === Tag.pre) this.code = Math.min(this.code, steps);
      else if (tag === Tag.article) this.article = Math.min(this.article, steps);
      else if (CELLS[tag]) this.cell = Math.min(this.cell, steps);
      else if (TERMS[tag]) this.term = Math.min(this.term, steps);
    }
    return this;
  }
}
