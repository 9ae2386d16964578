// One exchange as it goes into a package: its records as they are stored, or written anew where a replay tool could not use those.
import { deflatedMember, isGzip } from '../../archive/gzip.ts';
import type { Archive } from '../../archive/open.ts';
import type { RecordPlace } from '../../archive/place.ts';
import { readRecords, type WarcRecord } from '../../archive/reader.ts';
import { packExchange, payloadDigest } from '../../archive/records.ts';
import { type ParsedResponse, parseResponse } from '../../net/message.ts';
import { decompressBody } from '../../scan/decompress.ts';
import { parseContentType } from '../../scan/media-type.ts';
import { withoutRoute } from '../../url/route.ts';

export interface Request {
  method: string;
  contentType: string;
  body: Buffer;
}

export interface Capture {
  /** As a replay asks for it, so with no route. */
  url: string;
  /** The response and its request, each one gzip member. */
  members: Uint8Array[];
  date: string;
  digest: string | undefined;
  status: number;
  mime: string;
  request: Request;
}

/** A body that would unpack to more is left as it came. */
const LARGEST_UNPACKED = 256 * 2 ** 20;
const FRAMING = /^(?:content-length|transfer-encoding):.*\n/gim;
const ENCODING = /^content-encoding:.*\n/gim;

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

/** Replay tools undo one layer of gzip or Brotli, if it is named in just that way. Null for a body that they can read as it is. */
function unpacked({ headers, body }: ParsedResponse): Buffer | null {
  const encoding: string | undefined = headers['content-encoding'];
  if (encoding === undefined ? !isGzip(body) : encoding === (isGzip(body) ? 'gzip' : 'br')) return null;
  const plain = decompressBody(body, encoding, LARGEST_UNPACKED, headers['content-type']).body;
  return plain === body || plain.length >= LARGEST_UNPACKED ? null : plain;
}

/** `original` is the record with the body, where `record` only refers to it. */
export async function captureOf(archive: Archive, place: RecordPlace, original: RecordPlace | null): Promise<Capture> {
  const stored = await archive.readExchange(place);
  const [record, request] = stored.flatMap((bytes) => [...readRecords(bytes, place.file, place.offset)]);
  const holder = original ? await archive.read(original) : record;
  const own = parseResponse(record.block);
  const body = original ? parseResponse(holder.block).body : own.body;
  const { 'warc-target-uri': target, 'warc-date': date, 'warc-ip-address': address = null } = record.headers;
  const url = withoutRoute(target);
  const mime = parseContentType(own.headers['content-type']).mediaType ?? 'unk';
  const about = { url, date, status: own.status, mime, request: requestOf(request) };

  const plain = unpacked({ ...own, body });
  if (plain === null && original === null && url === target) {
    const members = stored.map((bytes) => (isGzip(bytes) ? bytes : Buffer.concat(deflatedMember([bytes]))));
    return { ...about, members, digest: record.headers['warc-payload-digest'] };
  }

  const wire = plain ?? body;
  const digest = payloadDigest(wire);
  const fields = split(record.block).head.replace(FRAMING, '');
  const exchange = {
    url,
    address,
    startedAt: Date.parse(date),
    status: own.status,
    headers: plain ? { ...own.headers, 'content-encoding': '' } : own.headers,
    request: request?.block.toString('latin1') ?? '',
    head: `${plain ? fields.replace(ENCODING, '') : fields}Content-Length: ${wire.length}\r\n\r\n`,
    wire,
    truncated: (holder.headers['warc-truncated'] ?? null) as 'length' | null,
  };
  const packed = packExchange(exchange, { digest, compress: true });
  const members = (request ? [packed.response, packed.request] : [packed.response]).map((pieces) => Buffer.concat(pieces));
  return { ...about, members, digest };
}
