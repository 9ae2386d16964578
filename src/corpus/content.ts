import zlib from 'node:zlib';
import { isGzip } from '../archive/gzip.ts';
import type { Archive } from '../archive/open.ts';
import type { RecordPlace } from '../archive/place.ts';
import { type ParsedResponse, parseResponse } from '../net/message.ts';
import { decompressBody } from '../scan/decompress.ts';
import type { StoredPage } from '../store/reader.ts';
import type { Content } from './corpus.ts';

export type ArchivedRecords = Pick<StoredPage, 'record' | 'original' | 'rendered'>;

/** The archive holds a compressed body as it came, so one that was cut while it was crawled must be cut again when it is read. */
const LARGEST_DECOMPRESSED = 64 * 2 ** 20;
/** Of a longer record, this much is read for its headers. */
const OPENING_BYTES = 4096;
const BLANK_LINE = '\r\n\r\n';

const asRendered = (headers: Content['headers']): Content['headers'] => ({ ...headers, 'content-type': 'text/html; charset=utf-8' });

function decompressed({ headers, body }: ParsedResponse): Buffer {
  return decompressBody(body, headers['content-encoding'], Math.max(LARGEST_DECOMPRESSED, body.length), headers['content-type']).body;
}

/** What views read: the response, or the page as the browser drew it. The body is decompressed when it is first asked for. */
export async function readContent(
  archive: Pick<Archive, 'read'>,
  { record, original, rendered }: ArchivedRecords,
): Promise<Content | null> {
  if (!record) return null;
  const response = parseResponse((await archive.read(record)).block);
  const { status, headers } = response;
  if (rendered) return { status, headers: asRendered(headers), body: (await archive.read(rendered)).block };
  const holder = original ? parseResponse((await archive.read(original)).block) : response;
  let body: Buffer | undefined;
  return {
    status,
    headers,
    get body(): Buffer {
      body ??= decompressed(holder);
      return body;
    },
  };
}

/** The start of a record's block, if the response's head ends within the record's opening. */
async function openingOf(archive: Archive, place: RecordPlace): Promise<Buffer | null> {
  const stored = await archive.readStored({ ...place, length: OPENING_BYTES });
  try {
    const opening = isGzip(stored) ? zlib.gunzipSync(stored, { finishFlush: zlib.constants.Z_SYNC_FLUSH }) : stored;
    const block = opening.subarray(opening.indexOf(BLANK_LINE) + BLANK_LINE.length);
    return block.toString('latin1', 0, 5) === 'HTTP/' && block.includes(BLANK_LINE) ? block : null;
  } catch {
    // Reading the whole record names the damage.
    return null;
  }
}

/** The headers that `readContent` would give, without reading a long body. */
export async function readHeaders(archive: Archive, { record, rendered }: ArchivedRecords): Promise<Content['headers'] | null> {
  if (!record) return null;
  const opening = record.length > OPENING_BYTES ? await openingOf(archive, record) : null;
  const { headers } = parseResponse(opening ?? (await archive.read(record)).block);
  return rendered ? asRendered(headers) : headers;
}
