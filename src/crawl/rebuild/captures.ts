// The archive's exchanges, in the order in which they were fetched.
import type { Archive } from '../../archive/open.ts';
import type { RecordPlace } from '../../archive/place.ts';
import type { WarcRecord } from '../../archive/reader.ts';
import type { ArchiveFile } from '../../archive/volume.ts';
import { walkFile } from '../../archive/walk.ts';

export interface PlacedRecord extends WarcRecord {
  place: RecordPlace;
}

/** A `response` or `revisit` record, with those that follow it. */
export interface ArchivedFetch {
  url: string;
  date: number;
  response: PlacedRecord;
  request?: string;
  conversion?: PlacedRecord;
}

/** Another tool made it, so it says nothing of the crawl's seeds or scope. */
export const isImported = ({ response }: ArchivedFetch): boolean => 'dragline-imported' in response.headers;

async function* fetchesIn(archive: Archive, files: ArchiveFile[]): AsyncGenerator<ArchivedFetch, undefined> {
  for (const file of files) {
    let open: ArchivedFetch | undefined;
    for await (const stretch of walkFile(archive, file)) {
      if ('damage' in stretch) continue;
      const record = { ...stretch.record, place: stretch.place };
      const [url, date] = [record.headers['warc-target-uri'], Date.parse(record.headers['warc-date'])];
      if (record.type === 'response' || record.type === 'revisit') {
        if (open) yield open;
        open = { url, date, response: record };
      } else if (open && open.url === url && open.date === date) {
        if (record.type === 'request') open.request = record.block.toString('latin1');
        if (record.type === 'conversion') open.conversion = record;
      }
    }
    if (open) yield open;
  }
}

/** Each writer's files are in order by themselves, and those of a cluster's nodes are merged by date. `files` is sorted by name. */
export async function* fetchesInOrder(archive: Archive, files: ArchiveFile[]): AsyncGenerator<ArchivedFetch, undefined> {
  const byWriter = new Map<string, ArchiveFile[]>();
  for (const file of files) {
    const writer = file.name.replace(/(?:\.sealed)?-\d+\.warc(?:\.gz)?$/, '');
    if (!byWriter.get(writer)?.push(file)) byWriter.set(writer, [file]);
  }
  const streams = [];
  for (const own of byWriter.values()) {
    const rest = fetchesIn(archive, own);
    const { value: head } = await rest.next();
    if (head) streams.push({ head, rest });
  }
  while (streams.length > 0) {
    const earliest = streams.reduce((best, stream) => (stream.head.date < best.head.date ? stream : best));
    yield earliest.head;
    const { value: next } = await earliest.rest.next();
    if (next) earliest.head = next;
    else streams.splice(streams.indexOf(earliest), 1);
  }
}
