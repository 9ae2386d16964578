// One exchange as it goes into a package: its records as they are stored, or written anew where a replay tool could not use those.
import { buffer } from 'node:stream/consumers';
import { deflatedMember, isGzip } from '../../archive/gzip.ts';
import { longStoredMember } from '../../archive/gzip-stream.ts';
import type { Archive } from '../../archive/open.ts';
import { chunksOf, type LongPiece, type Piece } from '../../archive/pieces.ts';
import type { RecordPlace } from '../../archive/place.ts';
import { LARGEST_IN_MEMORY, readRecords, type WarcRecord } from '../../archive/reader.ts';
import { payloadOf, readRecord } from '../../archive/record-stream.ts';
import { type ArchivedExchange, packAroundBody, packExchange, RECORD_END } from '../../archive/records.ts';
import { readBody } from '../../corpus/content.ts';
import { type ParsedResponse, parseResponse } from '../../net/message.ts';
import { decompressChunks } from '../../scan/decompress.ts';
import { parseContentType } from '../../scan/media-type.ts';
import { withoutRoute } from '../../url/route.ts';
import { largeMember, measured } from './large-response.ts';

export interface Request {
  method: string;
  contentType: string;
  body: Buffer;
}

export interface Capture {
  /** As a replay asks for it, so with no route. */
  url: string;
  /** The response and its request, each one gzip member. */
  members: Piece[];
  date: string;
  digest: string | undefined;
  status: number;
  mime: string;
  request: Request;
}

/** A body that would unpack to more is left as it came. */
const LARGEST_UNPACKED = 256 * 2 ** 20;
const FRAMING = /^(?:content-length|transfer-encoding):[^\n]*\n/gim;
const ENCODING = /^content-encoding:[^\n]*\n/gim;

/** Gives a body from its start, each time that it is called. */
type Reading = () => AsyncIterable<Buffer>;

class UnpacksToTooMuch extends Error {}

/** A message's head, with the end of its last line, and what follows the blank line. */
function split(message: Buffer): { head: string; rest: Buffer } {
  const text = message.toString('latin1', 0, 1 << 20);
  const blank = /\n(\r?\n)/.exec(text);
  const headEnd = blank ? blank.index + 1 : text.length;
  return { head: text.slice(0, headEnd), rest: message.subarray(headEnd + (blank?.[1].length ?? 0)) };
}

/** With no record of it, a request is taken for a GET. */
export function requestOf(record: WarcRecord | undefined): Request {
  if (!record) return { method: 'GET', contentType: '', body: Buffer.alloc(0) };
  const { head, rest } = split(record.block);
  return { method: head.split(' ', 1)[0], contentType: /^content-type: *(.*?)\r?$/im.exec(head)?.[1] ?? '', body: rest };
}

/** Replay tools undo one layer of gzip or Brotli, if it is named in just that way. */
function isReplayable({ headers, body }: ParsedResponse): boolean {
  const encoding: string | undefined = headers['content-encoding'];
  return encoding === undefined ? !isGzip(body) : encoding === (isGzip(body) ? 'gzip' : 'br');
}

/** Null for a body that stays as it is. `response.body` is its opening, or all of it. */
function unpacked(response: ParsedResponse, read: Reading): Reading | null {
  const { body, headers } = response;
  if (isReplayable(response) || !decompressChunks([], body, headers['content-encoding'], headers['content-type'])) return null;
  return async function* () {
    let size = 0;
    for await (const chunk of read()) {
      size += chunk.length;
      if (size > LARGEST_UNPACKED) throw new UnpacksToTooMuch();
      yield chunk;
    }
  };
}

/** A record and its request. `stored` has them as they lie in the file, and lacks the first if that is too large for memory. */
async function exchangeAt(archive: Archive, place: RecordPlace): Promise<{ record: WarcRecord; request?: WarcRecord; stored: Buffer[] }> {
  const end = { ...place, offset: place.offset + place.length, length: 0 };
  const [own, ...stored] = await archive.readExchange(place.length > LARGEST_IN_MEMORY ? end : place);
  const record = await readRecord({ readStored: async () => own, streamStored: () => archive.streamStored(place) }, place);
  const [request] = stored.flatMap((bytes) => [...readRecords(bytes, place.file, end.offset)]);
  return { record, request, stored: record.largeSize ? stored : [own, ...stored] };
}

async function wireOf(payload: Reading, plain: Reading | null): Promise<{ wire: LongPiece; digest: string; isUnpacked: boolean }> {
  try {
    return { ...(await measured(plain ?? payload)), isUnpacked: plain !== null };
  } catch (error) {
    if (error instanceof UnpacksToTooMuch) return wireOf(payload, null);
    throw error;
  }
}

/** `original` is the record with the body, where `record` only refers to it. */
export async function captureOf(archive: Archive, place: RecordPlace, original: RecordPlace | null): Promise<Capture> {
  const { record, request, stored } = await exchangeAt(archive, place);
  const holder = original ? await archive.read(original) : record;
  const own = parseResponse(record.block);
  const body = original ? parseResponse(holder.block).body : own.body;
  const { 'warc-target-uri': target, 'warc-date': date, 'warc-ip-address': address = null } = record.headers;
  const url = withoutRoute(target);
  const mime = parseContentType(own.headers['content-type']).mediaType ?? 'unk';
  const about = { url, date, status: own.status, mime, request: requestOf(request) };

  const payload: Reading = () => payloadOf(archive, original ?? place, holder);
  const plain = unpacked({ ...own, body }, () => readBody(archive, { record: place, original, rendered: null }));
  if (plain === null && original === null && url === target) {
    const members: Piece[] = stored.map((bytes) => (isGzip(bytes) ? bytes : Buffer.concat(deflatedMember([bytes]))));
    if (record.largeSize) members.unshift(await largeMember(archive, place));
    return { ...about, members, digest: record.headers['warc-payload-digest'] };
  }

  const { wire, digest, isUnpacked } = await wireOf(payload, plain);
  const fields = split(record.block).head.replace(FRAMING, '');
  const exchange = {
    url,
    address,
    startedAt: Date.parse(date),
    status: own.status,
    headers: isUnpacked ? { ...own.headers, 'content-encoding': '' } : own.headers,
    request: request?.block.toString('latin1') ?? '',
    head: `${isUnpacked ? fields.replace(ENCODING, '') : fields}Content-Length: ${wire.length}\r\n\r\n`,
    wire: Buffer.alloc(0),
    truncated: (holder.headers['warc-truncated'] ?? null) as 'length' | null,
  };
  const members = await packedAnew(exchange, wire, digest);
  return { ...about, members: request ? members : members.slice(0, 1), digest };
}

/** The response and its request, each one gzip member. */
async function packedAnew(exchange: ArchivedExchange, wire: LongPiece, digest: string): Promise<Piece[]> {
  const packing = { digest, compress: true };
  if (wire.length <= LARGEST_IN_MEMORY) {
    const { response, request } = packExchange({ ...exchange, wire: await buffer(chunksOf([wire])) }, packing);
    return [Buffer.concat(response), Buffer.concat(request)];
  }
  const { start, request } = packAroundBody(exchange, wire.length, packing);
  return [longStoredMember([Buffer.from(start, 'latin1'), wire, RECORD_END]), Buffer.concat(request)];
}
