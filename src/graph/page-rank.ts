import { giveWay } from '../corpus/indexes/pace.ts';
import type { PackedLists } from './compressed/list-format.ts';
import { ListReader } from './compressed/list-reader.ts';

const DAMPING = 0.85;
const NODES_IN_A_TURN = 8192;
/** Decoding the lists is most of a sweep, so those of a graph up to this size are kept as they come out. */
const MOST_UNPACKED = { nodes: 100_000, links: 4_000_000 };

type Lists = () => { items: Int32Array; length: number };

/** Gives a function that starts a reading of all lists, in order. */
function readingsOf(packed: PackedLists): () => Lists {
  const reader = new ListReader(packed);
  if (packed.nodes > MOST_UNPACKED.nodes || packed.links > MOST_UNPACKED.links) return () => reader.inOrder();
  const next = reader.inOrder();
  const lists = Array.from({ length: packed.nodes }, () => {
    const { items, length } = next();
    return { items: items.slice(0, length), length };
  });
  return () => {
    let node = 0;
    return () => lists[node++];
  };
}

/**
 * PageRank from the incoming lists, which stay compressed if they are many. Self-links are ignored, and a node with no other links spreads its
 * rank evenly. The sweeps are Gauss-Seidel's: a new rank is used at once, which takes about half as many as the power method.
 */
export async function pageRank(incoming: PackedLists): Promise<Float64Array> {
  const { nodes, links } = incoming;
  const startReading = readingsOf(incoming);
  const degrees = new Int32Array(nodes);
  const ranks = new Float64Array(nodes).fill(1 / nodes);
  /** What each of a node's links carries. */
  const shares = new Float64Array(nodes);

  async function sweep(visit: (node: number, sources: Int32Array, count: number) => void): Promise<void> {
    const next = startReading();
    for (let node = 0; node < nodes; node++) {
      const { items, length } = next();
      visit(node, items, length);
      if (node % NODES_IN_A_TURN === 0) await giveWay();
    }
  }

  await sweep((node, sources, count) => {
    for (let i = 0; i < count; i++) if (sources[i] !== node) degrees[sources[i]]++;
  });

  // The errors of all ranks add up to less than six times the last change. Small graphs can afford to go on until ties are exact.
  const tolerance = Math.min(1e-7, Math.max(1e-13, links * 1e-15));
  const previous = new Float64Array(nodes);
  for (let change = 1; change > tolerance; ) {
    previous.set(ranks);
    const base = (1 - DAMPING + DAMPING * divideAmongLinks(ranks, degrees, shares)) / nodes;
    await sweep((node, sources, count) => {
      shares[node] = 0;
      let received = 0;
      for (let i = 0; i < count; i++) received += shares[sources[i]];
      ranks[node] = base + DAMPING * received;
      if (degrees[node] > 0) shares[node] = ranks[node] / degrees[node];
    });
    change = normalise(ranks, previous);
  }
  return ranks.map((rank) => Number(rank.toPrecision(10)));
}

/** Fills `shares`, and returns the rank of the nodes that have no links. */
function divideAmongLinks(ranks: Float64Array, degrees: Int32Array, shares: Float64Array): number {
  let dangling = 0;
  for (let node = 0; node < ranks.length; node++) {
    if (degrees[node] > 0) shares[node] = ranks[node] / degrees[node];
    else dangling += ranks[node];
  }
  return dangling;
}

/** Scales the ranks to sum to 1, and returns how far they then are from `previous`. */
function normalise(ranks: Float64Array, previous: Float64Array): number {
  let total = 0;
  for (let node = 0; node < ranks.length; node++) total += ranks[node];
  let change = 0;
  for (let node = 0; node < ranks.length; node++) {
    ranks[node] /= total;
    change += Math.abs(ranks[node] - previous[node]);
  }
  return change;
}

/** The `limit` best nodes, best first; among equals, the lowest first. */
export function bestNodes(ranks: Float64Array, limit: number): number[] {
  const byRank = (a: number, b: number): number => ranks[b] - ranks[a] || a - b;
  let best: number[] = [];
  let bar = 0;
  for (let node = 0; node < ranks.length && limit > 0; node++) {
    if (ranks[node] > bar) best.push(node);
    if (best.length < 2 * limit) continue;
    best = best.sort(byRank).slice(0, limit);
    bar = ranks[best[limit - 1]];
  }
  return best.sort(byRank).slice(0, limit);
}
