// WARC 1.1 records, ready to append. Each comes as pieces, so that a body which is stored as it came is never copied.
import crypto from 'node:crypto';
import { VERSION } from '../base/built.ts';
import { deflatedMember, memberOfLength, storedMember } from './gzip.ts';
import type { LongPiece } from './pieces.ts';
import type { WarcRecord } from './reader.ts';

export { sizeOf } from './pieces.ts';

export type Compression = 'gzip' | 'none';
export type PackedRecord = Uint8Array[];

export interface PackedExchange {
  response: PackedRecord;
  request: PackedRecord;
}

/** The part of an HTTP exchange that is archived. `request` and `head` hold one character for each byte. */
export interface ArchivedExchange {
  url: string;
  address: string | null;
  startedAt: number;
  status: number;
  headers: Record<string, string>;
  request: string;
  head: string;
  wire: Uint8Array;
  truncated: 'length' | 'time' | 'disconnect' | null;
  label?: string;
  /** Another tool fetched it. */
  isImported?: boolean;
}

interface Packing {
  compress: Compression | boolean;
}

const BASE32 = Buffer.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ234567');
export const RECORD_END: Buffer = Buffer.from('\r\n\r\n');
const PROFILES = 'http://netpreserve.org/warc/1.1/revisit';
const PACKED_ENCODING = /gzip|br|deflate|zstd/i;
const PACKED_TYPE =
  /^(image\/(jpe?g|png|gif|webp|avif|hei)|video\/|audio\/(?!(x-)?wav)|[^;]*(woff|zip|zstd|x-xz|x-7z|x-rar|officedocument))/i;
const digits = Buffer.alloc(32);

export const isGzipped = (compress: Packing['compress']): boolean => compress === true || compress === 'gzip';

/** SHA-1 in base 32, which is what the tools that index and deduplicate web archives expect. */
export function payloadDigest(body: Uint8Array): string {
  return labelledDigest(crypto.hash('sha1', body, 'binary'));
}

export async function streamedDigest(body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<string> {
  const hash = crypto.createHash('sha1');
  for await (const chunk of body) hash.update(chunk);
  return labelledDigest(hash.digest('binary'));
}

/** `sum` holds one character for each byte. */
export function labelledDigest(sum: string): string {
  for (let i = 0, held = 0, bits = 0, written = 0; i < sum.length; i++) {
    held = (held << 8) | sum.charCodeAt(i);
    for (bits += 8; bits >= 5; bits -= 5) digits[written++] = BASE32[(held >>> (bits - 5)) & 31];
  }
  return `sha1:${digits.toString('latin1')}`;
}

const newId = (): string => `<urn:uuid:${crypto.randomUUID()}>`;
const targetFields = (url: string, date: number): string => `WARC-Date: ${new Date(date).toISOString()}\r\nWARC-Target-URI: ${url}\r\n`;

/** The record's header, and the text with which its block begins. `rest` is the length of what follows that. */
function opening(type: string, id: string, fields: string, text: string, rest = 0): string {
  return `WARC/1.1\r\nWARC-Type: ${type}\r\nWARC-Record-ID: ${id}\r\n${fields}Content-Length: ${text.length + rest}\r\n\r\n${text}`;
}

/** Compressing a few hundred bytes would cost more time than the space is worth. */
function smallRecord(text: string, { compress }: Packing): PackedRecord {
  const record = [Buffer.from(`${text}\r\n\r\n`, 'latin1')];
  return isGzipped(compress) ? storedMember(record) : record;
}

function largeRecord(text: string, body: Uint8Array, { compress }: Packing, packed = false): PackedRecord {
  const record = [Buffer.from(text, 'latin1'), body, RECORD_END];
  if (!isGzipped(compress)) return record;
  return packed ? storedMember(record) : deflatedMember(record);
}

function exchangeFields({ url, startedAt, address, label, isImported }: ArchivedExchange): string {
  const fields = targetFields(url, startedAt) + (address ? `WARC-IP-Address: ${address}\r\n` : '');
  const marked = isImported ? `${fields}Dragline-Imported: true\r\n` : fields;
  return label ? `${marked}Dragline-Request: ${label}\r\n` : marked;
}

function requestRecord(exchange: ArchivedExchange, shared: string, responseId: string, packing: Packing): PackedRecord {
  const fields = `${shared}WARC-Concurrent-To: ${responseId}\r\nContent-Type: application/http; msgtype=request\r\n`;
  return smallRecord(opening('request', newId(), fields, exchange.request), packing);
}

/** The text before a response's body of `size` bytes, and its request's whole record. */
export function packAroundBody(
  exchange: ArchivedExchange,
  size: number,
  packing: Packing & { digest: string },
): { start: string; request: PackedRecord } {
  const id = newId();
  const shared = exchangeFields(exchange);
  const cut = exchange.truncated ? `WARC-Truncated: ${exchange.truncated}\r\n` : '';
  const fields = `${shared}${cut}WARC-Payload-Digest: ${packing.digest}\r\nContent-Type: application/http; msgtype=response\r\n`;
  return { start: opening('response', id, fields, exchange.head, size), request: requestRecord(exchange, shared, id, packing) };
}

export function isPackedAlready(headers: ArchivedExchange['headers']): boolean {
  return PACKED_ENCODING.test(headers['content-encoding'] ?? '') || PACKED_TYPE.test(headers['content-type'] ?? '');
}

export function packExchange(exchange: ArchivedExchange, packing: Packing & { digest: string }): PackedExchange {
  const { start, request } = packAroundBody(exchange, exchange.wire.length, packing);
  return { response: largeRecord(start, exchange.wire, packing, isPackedAlready(exchange.headers)), request };
}

/** The record that holds a body. What is not known of it is null. */
export interface Capture {
  url: string | null;
  date: number | null;
}

/** For a body that is in the archive already, as `original`, with this `digest`. The server sent it again, or answered 304. */
export function packRevisit(exchange: ArchivedExchange, packing: Packing & { digest: string | null; original: Capture }): PackedExchange {
  const { digest, original } = packing;
  const sentAgain = exchange.status !== 304;
  const id = newId();
  const shared = exchangeFields(exchange);
  const fields = [
    `WARC-Profile: ${PROFILES}/${sentAgain ? 'identical-payload-digest' : 'server-not-modified'}`,
    original.url && `WARC-Refers-To-Target-URI: ${original.url}`,
    original.date !== null && `WARC-Refers-To-Date: ${new Date(original.date).toISOString()}`,
    // The block holds the response's head alone (WARC 1.1, 6.7.2).
    sentAgain && 'WARC-Truncated: length',
    digest && `WARC-Payload-Digest: ${digest}`,
    'Content-Type: application/http; msgtype=response\r\n',
  ];
  return {
    response: smallRecord(opening('revisit', id, shared + fields.filter(Boolean).join('\r\n'), exchange.head), packing),
    request: requestRecord(exchange, shared, id, packing),
  };
}

/** A page as the browser drew it, in UTF-8. */
export function packConversion({ url, date, html }: { url: string; date: number; html: Uint8Array }, packing: Packing): PackedRecord {
  const fields = `${targetFields(url, date)}WARC-Block-Digest: ${payloadDigest(html)}\r\nContent-Type: text/html; charset=utf-8\r\n`;
  return largeRecord(opening('conversion', newId(), fields, '', html.length), html, packing);
}

/** The record with which every file begins. `options` is one line of text, from which a lost store gets back the crawl's options. */
export function packInfo(fileName: string, packing: Packing, options?: string): PackedRecord {
  const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
  const fields = `WARC-Date: ${new Date().toISOString()}\r\nWARC-Filename: ${bytesOf(fileName)}\r\nContent-Type: application/warc-fields\r\n`;
  const about = `software: dragline/${VERSION}\r\nformat: WARC File Format 1.1\r\n${options ? `dragline-options: ${bytesOf(options)}\r\n` : ''}`;
  return smallRecord(opening('warcinfo', newId(), fields, about), packing);
}

/** The `options` of such a record, if it has any. */
export function optionsIn({ type, block }: WarcRecord): string | undefined {
  return type === 'warcinfo' ? /^dragline-options: ([^\r]*)/m.exec(block.toString())?.[1] : undefined;
}

export const SMALLEST_FILLER = 256;
const LARGEST_FILLER = 4 * 2 ** 20;

/** A record that takes exactly `length` bytes as stored, and holds only spaces. */
export function packFiller(length: number, { compress }: Packing): PackedRecord {
  const fields = `WARC-Record-ID: ${newId()}\r\nWARC-Date: ${new Date().toISOString()}\r\nContent-Type: text/plain\r\n`;
  const header = (size: number): string =>
    `WARC/1.1\r\nWARC-Type: metadata\r\n${fields}Content-Length: ${String(size).padStart(10, '0')}\r\n\r\n`;
  const record = (size: number): Buffer => {
    const bytes = Buffer.alloc(size, ' ');
    bytes.write(header(size - header(0).length - RECORD_END.length));
    RECORD_END.copy(bytes, size - RECORD_END.length);
    return bytes;
  };
  return isGzipped(compress) ? memberOfLength(length, record) : [record(length)];
}

/** As many such records as it takes to fill `length` bytes, of which only one is in memory at a time. */
export function packFillers(length: number, packing: Packing): LongPiece {
  const count = Math.ceil(length / LARGEST_FILLER);
  const edge = (number: number): number => Math.floor((length * number) / count);
  return {
    length,
    *chunks() {
      for (let number = 0; number < count; number++) yield* packFiller(edge(number + 1) - edge(number), packing);
    },
  };
}
