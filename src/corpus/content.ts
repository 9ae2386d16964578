import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { isGzip } from '../archive/gzip.ts';
import type { Archive } from '../archive/open.ts';
import type { RecordPlace } from '../archive/place.ts';
import { LARGEST_IN_MEMORY, OPENING_SIZE, type WarcRecord } from '../archive/reader.ts';
import { blockOf, payloadOf, type RecordSource, readRecord } from '../archive/record-stream.ts';
import { ByteReader } from '../base/byte-reader.ts';
import { DraglineError } from '../base/errors.ts';
import { formatSize } from '../base/units.ts';
import { type ParsedResponse, parseResponse } from '../net/message.ts';
import { decompressBody, decompressChunks } from '../scan/decompress.ts';
import { documentKind } from '../scan/kinds.ts';
import { sniffMediaType } from '../scan/media-type.ts';
import type { StoredPage } from '../store/reader.ts';
import type { Content } from './corpus.ts';

export type ArchivedRecords = Pick<StoredPage, 'record' | 'original' | 'rendered'> & Partial<Pick<StoredPage, 'truncated'>>;

/** The archive holds a compressed body as it came, so one that was cut while it was crawled must be cut again when it is read. */
export const LARGEST_DECOMPRESSED: number = 64 * 2 ** 20;
/** Of a longer record, this much is read for its headers. */
const OPENING_BYTES = 4096;
const TEXT_TYPE = /^text\/|json$|xml$|script$/;
const BLANK_LINE = '\r\n\r\n';

const asRendered = (headers: Content['headers']): Content['headers'] => ({ ...headers, 'content-type': 'text/html; charset=utf-8' });

class TextTooLarge extends DraglineError {
  constructor(size: string) {
    super(`It has ${size}, and at most ${formatSize(LARGEST_DECOMPRESSED)} is read as a document.`);
  }
}

function isText(opening: Buffer, contentType: string | undefined): boolean {
  const mediaType = sniffMediaType(opening, contentType);
  return documentKind(mediaType, opening) !== null || TEXT_TYPE.test(mediaType ?? '');
}

/** The start of a text must not pass for all of it, unless the page says that it is cut. */
function decompressed({ headers, body: sent }: ParsedResponse, isKnownAsCut: boolean): Buffer {
  const [limit, type] = [Math.max(LARGEST_DECOMPRESSED, sent.length), headers['content-type']];
  const { body, truncated } = decompressBody(sent, headers['content-encoding'], limit, type);
  const unpacksToMore = truncated && body.length >= limit;
  if (unpacksToMore && !isKnownAsCut && isText(body, type)) throw new TextTooLarge(`over ${formatSize(limit)} unpacked`);
  return body;
}

/** Of a body that is too large to hold, views need the opening if it is a video or the like, and cannot do without the rest if it is text. */
export function openingOfLarge({ headers, body }: ParsedResponse, size: number): Buffer {
  const opening = decompressBody(body, headers['content-encoding'], OPENING_SIZE, headers['content-type']).body;
  if (isText(opening, headers['content-type'])) throw new TextTooLarge(formatSize(size));
  return opening;
}

/** Whether a small body unpacks to more than `Content` holds, so that only `readBody` gives all of it. */
export function outgrowsContent(content: Content): boolean {
  try {
    return content.body.length >= LARGEST_DECOMPRESSED;
  } catch (error) {
    if (error instanceof TextTooLarge) return true;
    throw error;
  }
}

async function heldResponse(
  source: RecordSource,
  place: RecordPlace,
  record: WarcRecord,
  response: ParsedResponse,
): Promise<(isKnownAsCut: boolean) => Buffer> {
  const { largeSize } = record;
  if (!largeSize) return (isKnownAsCut) => decompressed(response, isKnownAsCut);
  if (largeSize > LARGEST_DECOMPRESSED) return () => openingOfLarge(response, largeSize);
  const body = await buffer(payloadOf(source, place, record));
  return (isKnownAsCut) => decompressed({ ...response, body }, isKnownAsCut);
}

/** What views read: the response, or the page as the browser drew it. The body is decompressed when it is first asked for. */
export async function readContent(source: RecordSource, records: ArchivedRecords): Promise<Content | null> {
  const { record, original, rendered, truncated = false } = records;
  if (!record) return null;
  const own = await readRecord(source, record);
  const response = parseResponse(own.block);
  const { status, headers } = response;
  if (rendered) {
    const page = await readRecord(source, rendered);
    return { status, headers: asRendered(headers), body: page.largeSize ? await buffer(blockOf(source, rendered, page)) : page.block };
  }
  const holder = original ? await readRecord(source, original) : own;
  const unpack = await heldResponse(source, original ?? record, holder, original ? parseResponse(holder.block) : response);
  let body: Buffer | undefined;
  return {
    status,
    headers,
    get body(): Buffer {
      body ??= unpack(truncated);
      return body;
    },
  };
}

/** The `body` of `readContent`, a piece at a time. It has no limit to its size, unless the crawl has cut it. */
export async function* readBody(
  source: RecordSource,
  page: ArchivedRecords & Partial<Pick<StoredPage, 'bytes'>>,
): AsyncGenerator<Buffer, void> {
  const { record, original, rendered, truncated, bytes } = page;
  const place = rendered ?? original ?? record;
  if (!place) return;
  const holder = await readRecord(source, place);
  if (rendered) return yield* blockOf(source, place, holder);
  const { headers, body } = parseResponse(holder.block);
  const [encoding, type] = [headers['content-encoding'], headers['content-type']];
  const small = holder.largeSize ? null : decompressBody(body, encoding, LARGEST_IN_MEMORY, type);
  // Only this way keeps all that comes before a fault in the compressed data.
  const isAllThereIs = small && (!small.truncated || small.body.length < LARGEST_IN_MEMORY);
  if (isAllThereIs) return yield small.body;
  const payload = payloadOf(source, place, holder);
  const unpacked = new ByteReader(decompressChunks(payload, body, encoding, type)?.chunks ?? payload);
  try {
    yield* unpacked.take(truncated ? Math.max(LARGEST_DECOMPRESSED, bytes ?? 0) : undefined);
  } finally {
    await unpacked.close();
  }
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
