// The field `warc`: where another program finds a page's body in the archive.
import { type RecordPlace, sealedName } from '../archive/place.ts';
import type { StoredPage, StoreReader } from '../store/reader.ts';

/** A `revisit` record has no body, so its page is given the record that has. The store knows a sealed file by its old name. */
export async function warcPlaces(store: StoreReader): Promise<(page: StoredPage) => RecordPlace | null> {
  const names = new Set((await store.files()).map(({ name }) => name));
  return ({ record, original }) => {
    const place = original ?? record;
    if (!place) return null;
    const isSealed = !names.has(place.file) && names.has(sealedName(place.file));
    return { file: isSealed ? sealedName(place.file) : place.file, offset: place.offset, length: place.length };
  };
}
