import type { Archive } from '../../archive/open.ts';
import { optionsIn } from '../../archive/records.ts';
import type { ArchiveFile } from '../../archive/volume.ts';
import { walkFile } from '../../archive/walk.ts';
import { beginRebuilding, endRebuilding } from '../../store/damage.ts';
import type { Store } from '../../store/store.ts';
import { type Saved, settingsFrom } from '../options/settings.ts';
import { KNOWS_HTTP_SEEDS } from '../setup/http-seeds.ts';
import { fetchesInOrder } from './captures.ts';
import { Rebuilder } from './rebuilder.ts';

/** The options in the file that was begun last. Null for an archive from release 0.1, which has none. */
async function archivedOptionsIn(archive: Archive, files: ArchiveFile[]): Promise<Saved | null> {
  let latest = { date: '', options: null };
  for (const file of files) {
    const { value: first } = await walkFile(archive, file).next();
    const info = first && 'record' in first ? first.record : undefined;
    const options = info && optionsIn(info);
    if (options && info.headers['warc-date'] > latest.date) latest = { date: info.headers['warc-date'], options: JSON.parse(options) };
  }
  return latest.options;
}

/**
 * Fills a store that holds no pages from an archive whose files are sound. `salvaged` is what could be read of the old store's
 * options. Returns whether the options were found.
 */
export async function rebuildStore(store: Store, archive: Archive, salvaged: Saved | null): Promise<boolean> {
  const files = await archive.list();
  const saved = salvaged ?? (await archivedOptionsIn(archive, files));
  const writer = await beginRebuilding(store.database, Date.now());
  await store.remember('settings', saved ?? {});
  await store.remember(KNOWS_HTTP_SEEDS, true);
  // Which hosts were named is lost, and a run that went on without them would send its secrets to none.
  await store.remember('seeding', saved?.needs?.some((need) => ['header', 'cookies', 'login'].includes(need)) ?? false);
  const rebuilder = new Rebuilder({ store, archive, writer, settings: settingsFrom(saved ?? {}), guessesOptions: saved === null });
  await rebuilder.rebuild(fetchesInOrder(archive, files));
  await endRebuilding(store.database);
  return saved !== null;
}
