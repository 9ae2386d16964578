import { hashText } from '../base/hash.ts';

const VIRTUAL_NODES = 200;
export const LOAD_BOUND = 1.1;

/** For a partition, the nodes in the order in which it meets them on the ring. */
function ringOf(nodes: number[]): (partition: number) => Generator<number> {
  const points = nodes
    .flatMap((node) => Array.from({ length: VIRTUAL_NODES }, (_, copy) => ({ node, at: hashText(`node ${node} ${copy}`) })))
    .sort((a, b) => a.at - b.at);
  return function* (partition) {
    const at = hashText(`partition ${partition}`);
    const start = Math.max(
      0,
      points.findIndex((point) => point.at >= at),
    );
    const met = new Set<number>();
    for (let step = 0; met.size < nodes.length; step++) {
      const { node } = points[(start + step) % points.length];
      if (!met.has(node)) yield node;
      met.add(node);
    }
  };
}

/**
 * Consistent hashing with bounded loads. A partition keeps its owner unless that has left, a newcomer comes first on the ring,
 * or the owner carries more than the bound; it then goes to the first node on the ring that has room.
 * That alone can leave one node with far less than the others, so a node as far below the mean takes from those above it.
 */
export function assignPartitions(owners: (number | null)[], nodes: number[], loads: number[]): number[] {
  const ring = ringOf(nodes);
  const next = owners.map((owner) => (owner !== null && nodes.includes(owner) ? owner : -1));
  const newcomers = nodes.filter((node) => !next.includes(node));

  function share(partitions: number[], weightOf: (partition: number) => number): void {
    const mean = partitions.reduce((sum, partition) => sum + weightOf(partition), 0) / nodes.length;
    const bound = LOAD_BOUND * mean;
    const carried = new Map<number, number>();
    const loadOf = (node: number): number => carried.get(node) ?? 0;
    const loadWith = (node: number, partition: number): number => loadOf(node) + weightOf(partition);
    const give = (partition: number, node: number): void => {
      carried.set(next[partition], loadOf(next[partition]) - weightOf(partition));
      carried.set(node, loadWith(node, partition));
      next[partition] = node;
    };
    const withRoom = (partition: number): number | undefined => [...ring(partition)].find((node) => loadWith(node, partition) <= bound);
    const lightest = (): number => nodes.reduce((best, node) => (loadOf(node) < loadOf(best) ? node : best));

    for (const partition of partitions) carried.set(next[partition], loadWith(next[partition], partition));
    for (const partition of partitions) {
      if (next[partition] < 0) {
        give(partition, withRoom(partition) ?? lightest());
      } else if (newcomers.length > 0) {
        const [first] = ring(partition);
        if (newcomers.includes(first) && loadWith(first, partition) <= mean) give(partition, first);
      }
    }
    for (const partition of partitions) {
      const load = loadOf(next[partition]);
      if (load <= bound) continue;
      const relief = withRoom(partition) ?? (loadWith(lightest(), partition) <= load - weightOf(partition) ? lightest() : undefined);
      if (relief !== undefined) give(partition, relief);
    }
    for (const partition of partitions) {
      const needy = lightest();
      if (loadOf(needy) >= mean / LOAD_BOUND) break;
      if (loadOf(next[partition]) - weightOf(partition) >= mean && loadWith(needy, partition) <= mean) give(partition, needy);
    }
  }

  // Idle partitions are shared apart, by their number, so that they neither pass for work nor gather on one node.
  const busy = [...next.keys()].filter((partition) => loads[partition] > 0).sort((a, b) => loads[b] - loads[a]);
  const idle = [...next.keys()].filter((partition) => loads[partition] === 0);
  share(busy, (partition) => loads[partition]);
  share(idle, () => 1);
  return next;
}
