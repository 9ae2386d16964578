// The field `warc`: where another program finds a page's body in the archive.
import { type RecordPlace, sealedName } from '../archive/place.ts';
import type { StoredPage, StoreReader } from '../store/reader.ts';
import { type Row, storedRow } from './fields.ts';

/** A `revisit` record has no body, so its page is given the record that has. The store knows a sealed file by its old name. */
function placeOf({ record, original }: StoredPage, files: Set<string>): RecordPlace | null {
  const place = original ?? record;
  if (!place) return null;
  const isSealed = !files.has(place.file) && files.has(sealedName(place.file));
  return { file: isSealed ? sealedName(place.file) : place.file, offset: place.offset, length: place.length };
}

/** Gives `storedRow`, with `warc` if that is among the columns. */
export async function storedRows(store: StoreReader, columns: { field: string }[]): Promise<(page: StoredPage) => Row> {
  if (!columns.some(({ field }) => field === 'warc')) return storedRow;
  const files = new Set((await store.files()).map(({ name }) => name));
  return (page) => Object.assign(storedRow(page), { warc: placeOf(page, files) });
}
