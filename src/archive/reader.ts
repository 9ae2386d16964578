// Reads WARC 1.0 and 1.1, ours and other tools': plain, gzipped by record, or gzipped as a whole.
import { codeOf, DraglineError, messageOf } from '../base/errors.ts';
import { firstMember, isGzip } from './gzip.ts';

export interface WarcRecord {
  type: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  block: Buffer;
  /** Set if the record is too large for memory, so that `block` is only its opening: the length of all of it. */
  largeSize?: number;
}

export interface RecordHeader extends Pick<WarcRecord, 'type' | 'headers'> {
  blockAt: number;
  blockLength: number;
}

/** `offset` and `length` are those of the record as stored, or of the gzip member that holds it. */
export interface FoundRecord extends WarcRecord {
  offset: number;
  length: number;
}

/** What the archive should hold is not there, or not whole. Other records may be sound, so a view warns and goes on. */
export class DamagedRecord extends DraglineError {
  constructor(
    message: string,
    /** The bytes ended within the record, which may be sound if there are more. */
    readonly cutShort = false,
  ) {
    super(message);
  }
}

const CUT_SHORT = /^(?:its header does not end|it is cut short|unexpected end of file)$/;

export const LONGEST_HEADER: number = 1 << 20;
/** A record that is larger, as stored or as unpacked, is read a piece at a time. */
export const LARGEST_IN_MEMORY: number = 8 * 2 ** 20;
/** Enough for the longest head of a response, and to tell what its body is. */
export const OPENING_SIZE: number = 320 * 1024;

/** A record unpacks to more than was allowed. */
export class LargeRecord extends Error {}

export function damageAt({ file, offset }: { file: string; offset: number }, error: unknown): DamagedRecord {
  return new DamagedRecord(`The record at byte ${offset} of ${file} is damaged: ${messageOf(error)}.`, CUT_SHORT.test(messageOf(error)));
}

function afterLineEnds(bytes: Buffer, start: number): number {
  let at = start;
  while (bytes[at] === 0x0d || bytes[at] === 0x0a) at++;
  return at;
}

export function recordHeader(bytes: Buffer, offset: number): RecordHeader {
  if (bytes.toString('latin1', offset, offset + 5) !== 'WARC/') throw new Error('no record begins there');
  const headers: Record<string, string> = {};
  let at = offset;
  for (let name = ''; ; ) {
    const lineEnd = bytes.indexOf(0x0a, at);
    if (lineEnd < 0 || lineEnd - offset > LONGEST_HEADER) throw new Error('its header does not end');
    const line = bytes.toString('utf8', at, lineEnd).trimEnd();
    at = lineEnd + 1;
    if (!line) break;
    const colon = line.indexOf(':');
    if (name && /^[ \t]/.test(line)) {
      headers[name] = `${headers[name]} ${line.trim()}`.trim();
    } else if (colon > 0) {
      name = line.slice(0, colon).trim().toLowerCase();
      headers[name] = line.slice(colon + 1).trim();
    }
  }
  if (!/^\d+$/.test(headers['content-length'])) throw new Error('it has no Content-Length');
  return { type: headers['warc-type'] ?? '', headers, blockAt: at, blockLength: Number(headers['content-length']) };
}

function plainRecord(bytes: Buffer, offset: number): FoundRecord {
  const { type, headers, blockAt, blockLength } = recordHeader(bytes, offset);
  const end = blockAt + blockLength;
  if (end > bytes.length) throw new Error('it is cut short');
  return { type, headers, block: bytes.subarray(blockAt, end), offset, length: afterLineEnds(bytes, end) - offset };
}

/**
 * Throws at the first damage, having yielded what came before. `file` and `start` say where `bytes` are from, for the message.
 * A member that unpacks to more than `largest` is a LargeRecord.
 */
export function* readRecords(bytes: Buffer, file = 'the WARC file', start = 0, largest?: number): Generator<FoundRecord> {
  let offset = afterLineEnds(bytes, 0);
  try {
    while (offset < bytes.length) {
      const rest = bytes.subarray(offset);
      if (isGzip(rest)) {
        const { content, length } = firstMember(rest, largest);
        for (let at = afterLineEnds(content, 0); at < content.length; ) {
          const record = plainRecord(content, at);
          at += record.length;
          yield { ...record, offset, length };
        }
        offset = afterLineEnds(bytes, offset + length);
      } else {
        const record = plainRecord(bytes, offset);
        yield record;
        offset += record.length;
      }
    }
  } catch (error) {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? new LargeRecord() : damageAt({ file, offset: start + offset }, error);
  }
}
