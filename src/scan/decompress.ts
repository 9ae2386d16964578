import { constants as limits } from 'node:buffer';
import zlib from 'node:zlib';
import { isHtmlType, looksBinary, parseContentType, sniffMediaType } from './media-type.ts';
import { salvage } from './salvage.ts';

export interface Unpacked {
  body: Buffer;
  /** Cut at the size limit, or the packed data broke off. */
  truncated: boolean;
}

interface Codec {
  whole(packed: Buffer, options: zlib.ZlibOptions): Buffer;
  stream(): zlib.Gunzip;
  /** Where the bare deflate data starts, inside a wrapper. */
  dataStart?(packed: Buffer): number;
}

interface Inflated {
  buffer: Buffer;
  engine: zlib.InflateRaw;
}

const GZIP: Codec = { whole: gunzip, stream: zlib.createGunzip, dataStart: gzipHeaderLength };
const ZLIB: Codec = { whole: zlib.inflateSync, stream: zlib.createInflate, dataStart: () => 2 };
const DEFLATE: Codec = { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw };
const BROTLI: Codec = { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress };

const MAX_LAYERS = 4;
const LARGEST_CHUNK = 1 << 20;
const GZIP_TRAILER = 8;
const KNOWN_CODINGS = /\b(?:gzip|deflate|br)\b/g;

/**
 * Undoes Content-Encoding. The bytes are trusted over the label: a body that is not packed as it says is returned as it is.
 * A page in gzip with no label is unpacked too; `contentType` tells it from a download that is meant to stay packed.
 */
export function decompressBody(body: Buffer, contentEncoding: string | undefined, maxSize: number, contentType?: string): Unpacked {
  const codings = contentEncoding?.toLowerCase().match(KNOWN_CODINGS) ?? [];
  let result: Unpacked = { body, truncated: false };
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const codec = codecFor(result.body, codings.pop(), contentType);
    const inner = codec && unpackLayer(codec, result.body, maxSize);
    if (inner) result = { body: inner.body, truncated: inner.truncated || result.truncated };
    else if (codings.length === 0) break;
  }
  return result.body.length > maxSize ? { body: result.body.subarray(0, maxSize), truncated: true } : result;
}

function isGzip(body: Uint8Array): boolean {
  return body[0] === 0x1f && body[1] === 0x8b && body[2] === 8;
}

function codecFor(body: Buffer, coding: string | undefined, contentType: string | undefined): Codec | null {
  if (isGzip(body)) return coding !== undefined || isPackedPage(body, contentType) ? GZIP : null;
  if (coding === undefined || body.length === 0) return null;
  if (coding === 'br') return BROTLI;
  const zlibHeader = (body[0] & 0x8f) === 8 && ((body[0] << 8) | body[1]) % 31 === 0;
  return zlibHeader ? ZLIB : DEFLATE;
}

function isPackedPage(body: Buffer, contentType: string | undefined): boolean {
  const { mediaType } = parseContentType(contentType);
  if (isHtmlType(mediaType)) return true;
  if (mediaType !== null && !/^text\/|json$|javascript$/.test(mediaType)) return false;
  const start = salvage(GZIP.stream(), body, 512).body;
  if (mediaType !== null) return isGzip(start) || !looksBinary(start);
  return isHtmlType(sniffMediaType(start, undefined));
}

/** Null if the body is not in this format at all. */
function unpackLayer(codec: Codec, packed: Buffer, maxSize: number): Unpacked | null {
  // Browsers forgive a wrong or missing checksum, and junk after it.
  const whole = unpackWhole(codec, packed, maxSize);
  const body = whole === 'broken' && codec.dataStart ? unpackWhole(DEFLATE, packed.subarray(codec.dataStart(packed)), maxSize) : whole;
  if (typeof body !== 'string') {
    // With no signature to go by, the first byte of a plain text may read as a whole, empty stream.
    return body.length === 0 && packed.length > 8 && !codec.dataStart ? null : { body, truncated: false };
  }
  if (body === 'broken' && !looksBinary(packed)) return null;
  const part = salvage(codec.stream(), packed, maxSize);
  const recognised = codec === GZIP || (part.body.length > 0 && (codec === ZLIB || !part.corrupt));
  return recognised ? { body: part.body, truncated: true } : null;
}

function unpackWhole(codec: Codec, packed: Buffer, maxSize: number): Buffer | 'large' | 'broken' {
  try {
    // Text packs to about a fifth, and one chunk of the right size saves joining several.
    const chunkSize = Math.min(Math.max(packed.length * 6, 1024), LARGEST_CHUNK);
    return codec.whole(packed, { chunkSize, maxOutputLength: Math.min(Math.max(maxSize, 1), limits.MAX_LENGTH) });
  } catch (error) {
    return error instanceof RangeError ? 'large' : 'broken';
  }
}

/** A wrong checksum would be forgiven, and working it out is a fifth of unpacking. So the usual body, of one member, is read as bare data. */
function gunzip(packed: Buffer, options: zlib.ZlibOptions): Buffer {
  const data = packed.subarray(gzipHeaderLength(packed));
  // The trailer states the size, unless it is missing or lies.
  const stated = data.length > GZIP_TRAILER ? data.readUInt32LE(data.length - 4) : 0;
  const chunkSize = stated > data.length && stated < LARGEST_CHUNK ? stated + 64 : options.chunkSize;
  const { buffer, engine } = zlib.inflateRawSync(data, { ...options, chunkSize, info: true }) as unknown as Inflated;
  return isGzip(data.subarray(engine.bytesWritten + GZIP_TRAILER)) ? zlib.gunzipSync(packed, options) : buffer;
}

function gzipHeaderLength(packed: Buffer): number {
  const [checksum, extra, name, comment] = [2, 4, 8, 16].map((flag) => (packed[3] & flag) !== 0);
  let length = 10;
  if (extra) length += 2 + (packed[10] | (packed[11] << 8));
  if (name) length = packed.indexOf(0, length) + 1 || packed.length;
  if (comment) length = packed.indexOf(0, length) + 1 || packed.length;
  return checksum ? length + 2 : length;
}
