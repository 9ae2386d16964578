import { constants as limits } from 'node:buffer';
import { pipeline, Readable } from 'node:stream';
import zlib from 'node:zlib';
import { codeOf } from '../base/errors.ts';
import { isHtmlType, looksBinary, parseContentType, sniffMediaType } from './media-type.ts';
import { salvage } from './salvage.ts';

export interface Decompressed {
  body: Buffer;
  /** Cut at the size limit, or the compressed data broke off. */
  truncated: boolean;
}

interface Codec {
  whole(compressed: Buffer, options: zlib.ZlibOptions): Buffer;
  stream(options?: zlib.ZlibOptions): zlib.Gunzip;
  /** Where the bare deflate data starts, inside a wrapper. */
  dataStart?(compressed: Buffer): number;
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
 * Undoes Content-Encoding. The bytes are trusted over the label: a body that is not compressed as it says is returned as it is.
 * A page in gzip with no label is decompressed too; `contentType` tells it from a download that is meant to stay compressed.
 */
export function decompressBody(body: Buffer, contentEncoding: string | undefined, maxSize: number, contentType?: string): Decompressed {
  const codings = contentEncoding?.toLowerCase().match(KNOWN_CODINGS) ?? [];
  let result: Decompressed = { body, truncated: false };
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const codec = codecFor(result.body, codings.pop(), contentType);
    const inner = codec && decompressLayer(codec, result.body, maxSize);
    if (inner) result = { body: inner.body, truncated: inner.truncated || result.truncated };
    else if (codings.length === 0) break;
  }
  return result.body.length > maxSize ? { body: result.body.subarray(0, maxSize), truncated: true } : result;
}

/** `truncated` is known once the chunks have been read. */
export interface DecompressedChunks {
  chunks: AsyncGenerator<Buffer, void>;
  truncated: boolean;
}

/** The layers that `decompressBody` would undo, the outermost first. */
function codecsFor(opening: Buffer, contentEncoding: string | undefined, contentType: string | undefined): Codec[] {
  const codings = contentEncoding?.toLowerCase().match(KNOWN_CODINGS) ?? [];
  const codecs: Codec[] = [];
  for (let layer = 0, start = opening; layer < MAX_LAYERS; layer++) {
    const codec = codecFor(start, codings.pop(), contentType);
    const inner = codec && decompressLayer(codec, start, LARGEST_CHUNK);
    if (codec && inner) {
      codecs.push(codec);
      start = inner.body;
    } else if (codings.length === 0) break;
  }
  return codecs;
}

/** `decompressBody` for a body that is too large for memory, of which `opening` is the start. Null if it is not compressed. */
export function decompressChunks(
  body: AsyncIterable<Buffer> | Iterable<Buffer>,
  opening: Buffer,
  contentEncoding: string | undefined,
  contentType?: string,
): DecompressedChunks | null {
  const codecs = codecsFor(opening, contentEncoding, contentType);
  if (codecs.length === 0) return null;
  async function* chunks(): AsyncGenerator<Buffer, void> {
    const layers = codecs.map((codec) => codec.stream({ chunkSize: LARGEST_CHUNK / 4 }));
    pipeline([Readable.from(body, { objectMode: false }), ...layers], () => {});
    try {
      yield* layers[layers.length - 1];
    } catch (error) {
      // Any other error is one of reading the body.
      if (!/^(?:Z_|ERR__ERROR_|ERR_BROTLI)/.test(codeOf(error) ?? '')) throw error;
      result.truncated = true;
    }
  }
  const result = { chunks: chunks(), truncated: false };
  return result;
}

function isGzip(body: Uint8Array): boolean {
  return body[0] === 0x1f && body[1] === 0x8b && body[2] === 8;
}

function codecFor(body: Buffer, coding: string | undefined, contentType: string | undefined): Codec | null {
  if (isGzip(body)) return coding !== undefined || isCompressedPage(body, contentType) ? GZIP : null;
  if (coding === undefined || body.length === 0) return null;
  if (coding === 'br') return BROTLI;
  const zlibHeader = (body[0] & 0x8f) === 8 && ((body[0] << 8) | body[1]) % 31 === 0;
  return zlibHeader ? ZLIB : DEFLATE;
}

function isCompressedPage(body: Buffer, contentType: string | undefined): boolean {
  const { mediaType } = parseContentType(contentType);
  if (isHtmlType(mediaType)) return true;
  if (mediaType !== null && !/^text\/|json$|javascript$/.test(mediaType)) return false;
  const start = salvage(GZIP.stream, body, 512).body;
  if (mediaType !== null) return isGzip(start) || !looksBinary(start);
  return isHtmlType(sniffMediaType(start, undefined));
}

/** Null if the body is not in this format at all. */
function decompressLayer(codec: Codec, compressed: Buffer, maxSize: number): Decompressed | null {
  // Browsers forgive a wrong or missing checksum, and junk after it.
  const whole = decompressWhole(codec, compressed, maxSize);
  const body =
    whole === 'broken' && codec.dataStart ? decompressWhole(DEFLATE, compressed.subarray(codec.dataStart(compressed)), maxSize) : whole;
  if (typeof body !== 'string') {
    // With no signature to go by, the first byte of a plain text may read as a whole, empty stream.
    return body.length === 0 && compressed.length > 8 && !codec.dataStart ? null : { body, truncated: false };
  }
  if (body === 'broken' && !looksBinary(compressed)) return null;
  const part = salvage(codec.stream, compressed, maxSize);
  const recognised = codec === GZIP || (part.body.length > 0 && (codec === ZLIB || !part.corrupt));
  return recognised ? { body: part.body, truncated: true } : null;
}

function decompressWhole(codec: Codec, compressed: Buffer, maxSize: number): Buffer | 'large' | 'broken' {
  try {
    // Text compresses to about a fifth, and one chunk of the right size saves joining several.
    const chunkSize = Math.min(Math.max(compressed.length * 6, 1024), LARGEST_CHUNK);
    return codec.whole(compressed, { chunkSize, maxOutputLength: Math.min(Math.max(maxSize, 1), limits.MAX_LENGTH) });
  } catch (error) {
    return error instanceof RangeError ? 'large' : 'broken';
  }
}

/** A wrong checksum would be forgiven, and working it out is a fifth of decompressing. So the usual body, of one member, is read as bare data. */
function gunzip(compressed: Buffer, options: zlib.ZlibOptions): Buffer {
  const data = compressed.subarray(gzipHeaderLength(compressed));
  // The trailer states the size, unless it is missing or lies.
  const stated = data.length > GZIP_TRAILER ? data.readUInt32LE(data.length - 4) : 0;
  const chunkSize = stated > data.length && stated < LARGEST_CHUNK ? stated + 64 : options.chunkSize;
  const { buffer, engine } = zlib.inflateRawSync(data, { ...options, chunkSize, info: true }) as unknown as Inflated;
  return isGzip(data.subarray(engine.bytesWritten + GZIP_TRAILER)) ? zlib.gunzipSync(compressed, options) : buffer;
}

function gzipHeaderLength(compressed: Buffer): number {
  const [checksum, extra, name, comment] = [2, 4, 8, 16].map((flag) => (compressed[3] & flag) !== 0);
  let length = 10;
  if (extra) length += 2 + (compressed[10] | (compressed[11] << 8));
  if (name) length = compressed.indexOf(0, length) + 1 || compressed.length;
  if (comment) length = compressed.indexOf(0, length) + 1 || compressed.length;
  return checksum ? length + 2 : length;
}
