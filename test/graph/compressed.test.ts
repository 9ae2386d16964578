import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mix } from '../../src/base/hash.ts';
import { ArcSorter } from '../../src/graph/compressed/arc-sorter.ts';
import { BitCounter, BitReader, BitWriter } from '../../src/graph/compressed/bits.ts';
import { compressArcs } from '../../src/graph/compressed/compress.ts';
import { ListReader } from '../../src/graph/compressed/list-reader.ts';
import { Names, NameWriter } from '../../src/graph/compressed/names.ts';
import { Offsets, packOffsets } from '../../src/graph/compressed/offsets.ts';
import { bestNodes, pageRank } from '../../src/graph/page-rank.ts';
import { scratch } from '../support/scratch.ts';

const SEEDED = { seed: 6, numRuns: 30 };
const range = (length) => Array.from({ length }, (_, i) => i);

function compress(nodes, arcs, arcsInARun = undefined, dir = scratch()) {
  const sorter = new ArcSorter(dir, arcsInARun);
  for (const [from, to] of arcs) sorter.add(from, to);
  return compressArcs(nodes, sorter, new ArcSorter(dir, arcsInARun));
}

function listsOf(nodes, arcs) {
  const lists = range(nodes).map(() => new Set<number>());
  for (const [from, to] of arcs) lists[from].add(to);
  return lists.map((list) => [...list].sort((a, b) => a - b));
}

/** Rectangles of arcs give similar lists and intervals; small ones give residuals, self-links and repeats. */
const NODES = 70;
const span = fc
  .tuple(fc.nat(NODES - 1), fc.nat(12))
  .map(([start, extra]) => range(Math.min(extra + 1, NODES - start)).map((i) => start + i));
const arcLists = fc
  .array(fc.tuple(span, span), { maxLength: 25, size: 'max' })
  .map((boxes) => boxes.flatMap(([sources, targets]) => sources.flatMap((from) => targets.map((to) => [from, to]))));

describe('bit codes', () => {
  it('reads back numbers on both sides of every power of two, and counts their bits', () => {
    const values = range(31).flatMap((power) => [2 ** power - 2, 2 ** power - 1, 2 ** power].filter((n) => n >= 0 && n < 2 ** 30 - 1));
    const [writer, counter] = [new BitWriter(), new BitCounter()];
    for (const sink of [writer, counter]) for (const value of values) for (const code of ['gamma', 'zeta']) sink[code](value);
    const reader = new BitReader(writer.finish());
    expect(values.map(() => [reader.gamma(), reader.zeta()])).toEqual(values.map((value) => [value, value]));
    expect(counter.length).toBe(writer.length);
  });

  it('finds every offset, also beyond 2^32', () => {
    for (const length of [(i) => mix(i) % 50, (i) => (i % 300 === 7 ? 2 ** 31 : 3), () => 0]) {
      const lengths = Uint32Array.from(range(1000), length);
      const offsets = new Offsets(packOffsets(lengths));
      let sum = 0;
      const starts = Array.from(lengths, (own) => {
        sum += own;
        return sum - own;
      });
      expect(range(1000).map((i) => offsets.at(i))).toEqual(starts);
    }
  });
});

describe('compressed lists', () => {
  it('gives back any graph in both directions, at random and in order, through runs on disk', async () => {
    const dir = scratch();
    const property = fc.asyncProperty(arcLists, fc.integer({ min: 50, max: 500 }), async (arcs, arcsInARun) => {
      const { forward, backward } = await compress(NODES, arcs, arcsInARun, dir);
      const reversed = arcs.map((arc) => arc.toReversed());
      for (const [packed, lists] of [[forward, listsOf(NODES, arcs)] as const, [backward, listsOf(NODES, reversed)] as const]) {
        const reader = new ListReader(packed);
        const next = reader.inOrder();
        expect(lists.map((_, node) => [...reader.read(node).view()])).toEqual(lists);
        expect(lists.map(() => [...next().view()])).toEqual(lists);
        expect(packed.links).toBe(lists.flat().length);
      }
    });
    await fc.assert(property, SEEDED);
    expect(fs.readdirSync(dir)).toEqual([]);
  });

  it('stores a menu that every page repeats in under two bits a link', async () => {
    const arcs = range(2000).flatMap((page) => range(40).map((item) => [page, mix(item) % 2000]));
    const { forward } = await compress(2000, arcs, 30_000);
    expect(forward.bits / forward.links).toBeLessThan(2);
  });
});

describe('front-coded names', () => {
  it('finds each name by its number and each number by its name', () => {
    const name = fc
      .tuple(fc.constantFrom('', 'http://a.test/', 'x'.repeat(700)), fc.string({ unit: 'grapheme' }))
      .map((parts) => parts.join(''));
    const property = fc.property(fc.uniqueArray(name, { maxLength: 80, size: 'max' }), (given) => {
      const sorted = given.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
      const writer = new NameWriter();
      for (const each of sorted) writer.add(each);
      const names = new Names(writer.finish());
      expect(given.map((each) => names.at(names.indexOf(each)))).toEqual(given);
      expect(names.indexOf('http://absent.test/')).toBeNull();
    });
    fc.assert(property, SEEDED);
  });
});

describe('PageRank', () => {
  function powerMethod(lists) {
    const out = lists.map((list, node) => list.filter((to) => to !== node));
    let ranks = out.map(() => 1 / out.length);
    for (let round = 0; round < 150; round++) {
      const dangling = ranks.reduce((sum, rank, node) => sum + (out[node].length > 0 ? 0 : rank), 0);
      const next = out.map(() => (0.15 + 0.85 * dangling) / out.length);
      for (const [node, targets] of out.entries()) for (const to of targets) next[to] += (0.85 * ranks[node]) / targets.length;
      ranks = next;
    }
    return ranks;
  }

  async function errorFor(arcs) {
    const ranks = await pageRank((await compress(NODES, arcs)).backward);
    return powerMethod(listsOf(NODES, arcs)).reduce((sum, rank, node) => sum + Math.abs(rank - ranks[node]), 0);
  }

  it('agrees with the power method, with dangling pages and self-links', async () => {
    await fc.assert(
      fc.asyncProperty(arcLists, async (arcs) => {
        expect(await errorFor(arcs)).toBeLessThan(1e-8);
      }),
      SEEDED,
    );
  });

  it('converges on rings that run either way', async () => {
    for (const step of [1, NODES - 2]) {
      expect(await errorFor([[NODES - 1, 3], ...range(NODES - 1).map((node) => [node, (node + step) % (NODES - 1)])])).toBeLessThan(1e-8);
    }
  });

  it('picks the best nodes, and the lowest among equals', () => {
    const ranks = Float64Array.from(range(200), (node) => 1 + (mix(node) % 20));
    const sorted = range(200).sort((a, b) => ranks[b] - ranks[a] || a - b);
    for (const limit of [0, 1, 7, 200, Number.POSITIVE_INFINITY]) expect(bestNodes(ranks, limit)).toEqual(sorted.slice(0, limit));
  });
});
