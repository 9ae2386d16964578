import { DraglineError } from '../../base/errors.ts';
import { formatCount } from '../../base/units.ts';
import { forEachPaced } from '../../corpus/indexes/pace.ts';
import type { ArcSorter } from './arc-sorter.ts';
import { MOST_NODES, type PackedLists } from './list-format.ts';
import { ListWriter } from './list-writer.ts';

export interface PackedArcs {
  forward: PackedLists;
  backward: PackedLists;
}

/** Compresses the arcs in both directions. `reversed` is an empty sorter to work with. */
export async function compressArcs(nodes: number, arcs: ArcSorter, reversed: ArcSorter): Promise<PackedArcs> {
  if (nodes > MOST_NODES) throw new DraglineError(`A graph may have ${formatCount(MOST_NODES)} nodes, and this has ${formatCount(nodes)}.`);
  const forward = new ListWriter(nodes);
  await forEachPaced(arcs.drain(), ([source, targets]) => {
    forward.add(source, targets);
    for (let i = 0; i < targets.length; i++) reversed.add(targets.items[i], source);
  });
  const backward = new ListWriter(nodes);
  await forEachPaced(reversed.drain(), ([target, sources]) => backward.add(target, sources));
  return { forward: forward.finish(), backward: backward.finish() };
}
