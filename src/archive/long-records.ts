// The record of a response whose body is in a file.
import { pipeline } from 'node:stream/promises';
import zlib from 'node:zlib';
import { firstBytes } from '../base/byte-reader.ts';
import type { BodyFile } from '../net/body-file.ts';
import { deflate } from './deflate.ts';
import { longStoredMember } from './gzip-stream.ts';
import { chunksOf, inRuns, type LongPiece, type Piece, sizeOf } from './pieces.ts';
import { type ArchivedExchange, isPackedAlready, type PackedRecord, packAroundBody, RECORD_END } from './records.ts';

/** Some readers hold a whole chunk in memory. */
const HTTP_CHUNK = 2 ** 20;
/** A body whose opening does not shrink to this share is stored as it is. */
const WORTH_PACKING = 0.9;
const SAMPLE_SIZE = 256 * 1024;
const LINE_END = Buffer.from('\r\n');
const LAST_CHUNK = Buffer.from('0\r\n\r\n');

const sizeLine = (size: number): Buffer => Buffer.from(`${size.toString(16)}\r\n`);

/** The file holds no chunk framing, and the response's head promises some. */
function framed(body: LongPiece): LongPiece {
  const framingOf = (size: number): number => (size === 0 ? 0 : sizeLine(size).length + LINE_END.length);
  const framing = Math.floor(body.length / HTTP_CHUNK) * framingOf(HTTP_CHUNK) + framingOf(body.length % HTTP_CHUNK);
  return {
    length: body.length + framing + LAST_CHUNK.length,
    async *chunks() {
      for await (const run of inRuns(chunksOf([body]), HTTP_CHUNK)) yield* [sizeLine(sizeOf(run)), ...run, LINE_END];
      yield LAST_CHUNK;
    },
  };
}

/** A record's place must be known before it is written, so it is compressed beforehand, into a file, on zlib's own threads. */
async function deflatedTo(file: BodyFile, record: Piece[]): Promise<LongPiece> {
  // An earlier try may have left one.
  file.release();
  await pipeline(chunksOf(record), zlib.createGzip({ level: 1, chunkSize: 256 * 1024 }), async (packed: AsyncIterable<Buffer>) => {
    for await (const chunk of packed) file.append(chunk);
  });
  return file;
}

/** The pieces read from `file`, which must last until they are written. */
export async function packLongExchange(
  exchange: ArchivedExchange,
  file: BodyFile,
  packing: { digest: string; compress: boolean },
): Promise<{ response: Piece[]; request: PackedRecord }> {
  const wire = /chunked/i.test(exchange.headers['transfer-encoding'] ?? '') ? framed(file) : file;
  const { start, request } = packAroundBody(exchange, wire.length, packing);
  const record = [Buffer.from(start, 'latin1'), wire, RECORD_END];
  if (!packing.compress) return { response: record, request };
  const opening = await firstBytes(file.chunks(), SAMPLE_SIZE);
  const packsWell = !isPackedAlready(exchange.headers) && sizeOf(deflate([opening])) < WORTH_PACKING * opening.length;
  return { response: [packsWell ? await deflatedTo(file.companion('.gz'), record) : longStoredMember(record)], request };
}
