// Another tool's response, as it would have come over the wire. Many tools store a body decoded, under headers that say otherwise.
import { ByteReader, firstBytes } from '../../base/byte-reader.ts';
import type { Truncation } from '../../net/body.ts';
import type { BodyFile } from '../../net/body-file.ts';
import { type Head, parseHead } from '../../net/head.ts';
import { parseArchivedHead, unchunked } from '../../net/message.ts';
import { decompressChunks } from '../../scan/decompress.ts';
import { OPENING_SIZE } from '../reader.ts';
import { hasDigest, parseDigest } from './digests.ts';
import type { ForeignRecord } from './records.ts';

export interface ForeignBody {
  /** Without chunk framing. Only the opening, if there is a `file`. */
  body: Buffer;
  file?: BodyFile;
}

export interface ForeignResponse extends ForeignBody {
  head: Head;
  truncated: Truncation | null;
}

const FIRST_CHUNK = /^([\da-f]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n/i;
const KNOWN_CODING = /gzip|deflate|br/i;
const ZSTD = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
/** The names under which tools keep a header that no longer holds. */
const SET_ASIDE = /^x-(?:orig|crawler|archive-orig|original)-(?:content|transfer)-encoding$/;

export const chunksOfBody = ({ body, file }: ForeignBody): AsyncIterable<Buffer> | Buffer[] => file?.chunks() ?? [body];

export const sizeOfBody = ({ body, file }: ForeignBody): number => (file ?? body).length;

/** The head with these headers replaced, or with null, removed. */
export function withHeaders({ text }: Head, changes: Record<string, string | number | null>): Head {
  const [statusLine, ...lines] = text.trimEnd().split('\r\n');
  const changed = Object.keys(changes).map((name) => name.toLowerCase());
  const kept = lines.filter((line) => !changed.includes(line.slice(0, line.indexOf(':')).toLowerCase()));
  const added = Object.entries(changes).flatMap(([name, value]) => (value === null ? [] : `${name}: ${value}`));
  return parseHead(`${[statusLine, ...kept, ...added].join('\r\n')}\r\n\r\n`);
}

/** Whether the body begins with a chunk that ends where it says, or runs past all that is at hand. */
function isFramed(opening: Buffer, isAll: boolean): boolean {
  const [line, digits] = FIRST_CHUNK.exec(opening.toString('latin1', 0, 256)) ?? [];
  if (line === undefined || digits === undefined) return false;
  const size = Number.parseInt(digits, 16);
  const after = opening.toString('latin1', line.length + size, line.length + size + 32);
  if (size === 0) return /^(?:[\r\n]*$|[\w-]+:)/.test(after);
  // A decoded text may begin with a line such as "2024", but seldom one that ends as a chunk's does.
  return after === '' ? !isAll || line.endsWith('\r\n') : /^\r?\n[\da-f]*[ \t]*(?:[;\r\n]|$)/i.test(after);
}

async function withoutFraming(framed: ForeignBody): Promise<ForeignBody & { isWhole: boolean }> {
  const pieces: Buffer[] = [];
  const file = framed.file?.sibling('.plain');
  const reader = new ByteReader(chunksOfBody(framed));
  const chunks = unchunked(reader);
  let next = await chunks.next();
  for (; !next.done; next = await chunks.next()) {
    if (file) file.append(next.value);
    else pieces.push(next.value);
  }
  await reader.close();
  framed.file?.release();
  return { body: file ? await firstBytes(file.chunks(), OPENING_SIZE) : Buffer.concat(pieces), file, isWhole: next.value };
}

function isStaleEncoding({ headers }: Head, body: Buffer): boolean {
  const encoding = headers['content-encoding'] ?? '';
  if (body.length === 0) return false;
  if (/zstd/i.test(encoding)) return !body.subarray(0, ZSTD.length).equals(ZSTD);
  return KNOWN_CODING.test(encoding) && decompressChunks([], body, encoding, headers['content-type']) === null;
}

function statedCut({ headers }: ForeignRecord): Truncation | null {
  const cause: string | undefined = headers['warc-truncated'];
  if (cause === 'length' || cause === 'time') return cause;
  // The rest of a segmented record is in others, which are not read.
  return cause !== undefined || 'warc-segment-number' in headers ? 'disconnect' : null;
}

/** A body that is shorter than its head says was cut, unless it has been decoded since, or never had the length stated. */
function isShort(head: Head, size: number, wasDecoded: boolean): boolean {
  const hasBody = head.status !== 204 && head.status !== 304;
  const wasRewritten = wasDecoded || Object.keys(head.headers).some((name) => SET_ASIDE.test(name));
  // Tools that follow a redirect often drop its body.
  return hasBody && !wasRewritten && head.length !== null && size < head.length && !(size === 0 && 'location' in head.headers);
}

/** A browser asks for a video in ranges, of which the first may be all of it. */
function asWhole(head: Head, size: number): Head {
  if (head.status !== 206 || head.headers['content-range']?.replace(/^bytes /i, '') !== `0-${size - 1}/${size}`) return head;
  return withHeaders({ ...head, text: head.text.replace(/ 206[^\r]*/, ' 200 OK') }, { 'Content-Range': null });
}

/** Throws if the record holds no HTTP response. */
export function headIn({ type, headers, block }: ForeignRecord): { head: Head; bodyAt: number } {
  if (type !== 'resource') {
    const { head, bodyAt } = parseArchivedHead(block);
    // The text of a head that the record cuts short has no end.
    return { head: withHeaders(head, {}), bodyAt };
  }
  const contentType = /^[ -~]+$/.test(headers['content-type'] ?? '') ? `Content-Type: ${headers['content-type']}\r\n` : '';
  return { head: parseHead(`HTTP/1.1 200 OK\r\n${contentType}\r\n`), bodyAt: 0 };
}

/** Null if none is stated. */
async function fitsDigest(header: string | undefined, body: ForeignBody): Promise<boolean | null> {
  const stated = parseDigest(header);
  return stated && hasDigest(chunksOfBody(body), stated);
}

/**
 * Null for a damaged record. Tools differ on what a digest covers, and some get one of the two wrong, so that is a record
 * of which no reading fits any of its digests. Its file goes to the response, or is released.
 */
export async function responseIn(record: ForeignRecord): Promise<ForeignResponse | null> {
  const { headers, block, file } = record;
  const { head: stated, bodyAt } = headIn(record);
  const verdicts: (boolean | null)[] = [record.isVerified || null];
  const verify = async (name: string, body: ForeignBody): Promise<void> => {
    if (!verdicts.includes(true)) verdicts.push(await fitsDigest(headers[name], body));
  };
  await verify('warc-block-digest', { body: block, file });
  file?.dropStart(bodyAt);
  let content: ForeignBody & { isWhole?: boolean } = { body: block.subarray(bodyAt), file };
  await verify('warc-payload-digest', content);
  if (stated.chunked && isFramed(content.body, !file)) {
    content = await withoutFraming(content);
    await verify('warc-payload-digest', content);
  }
  const isStale = isStaleEncoding(stated, content.body);
  const size = sizeOfBody(content);
  const truncated = statedCut(record) ?? (content.isWhole === false || isShort(stated, size, isStale) ? 'disconnect' : null);
  // The digest of a record that was cut may be of all that there should have been.
  if (!verdicts.includes(true) && verdicts.includes(false) && !statedCut(record)) {
    content.file?.release();
    return null;
  }
  const head = withHeaders(stated, {
    'Transfer-Encoding': null,
    ...(isStale && { 'Content-Encoding': null }),
    ...(stated.length !== size && !(truncated && Number(stated.length) > size) && { 'Content-Length': size }),
  });
  return { body: content.body, file: content.file, head: asWhole(head, size), truncated };
}
