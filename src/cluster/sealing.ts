import type { Archive } from '../archive/open.ts';
import { sealedName } from '../archive/place.ts';
import { fileNumber } from '../archive/writer.ts';
import type { NodeRow, Roster } from '../store/postgres/roster.ts';
import type { Store } from '../store/store.ts';
import { archivePrefix } from './lease.ts';

/**
 * Leaves a fenced node's files valid, and forgets the node. One that was `lost` may only be frozen, and append to its
 * last file when it wakes, so the committed part of that file moves to a new name. The caller holds the crawl's lock.
 */
export async function sealNode(
  { store, archive, roster }: { store: Store; archive: Archive; roster: Roster },
  node: Pick<NodeRow, 'writer' | 'epoch'>,
  how: 'stopped' | 'lost',
): Promise<void> {
  const prefix = archivePrefix(store.crawlId, { id: node.writer, epoch: node.epoch });
  const committed = (await store.files()).filter(({ name }) => fileNumber(name, prefix) !== null);
  const open = how === 'lost' && archive.appendable ? committed.at(-1) : undefined;
  if (open && (await archive.list()).some(({ name }) => name === open.name)) await archive.seal(open, sealedName(open.name));
  if (open) await archive.remove(open.name);
  await archive.recover(
    prefix,
    committed.filter((file) => file !== open),
  );
  await roster.bury(node, open && { from: open.name, to: sealedName(open.name) });
}
