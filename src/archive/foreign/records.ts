// Reads any tool's WARC file from start to end, as a pipe can be read, and finds its way back to the records after damage.
// The file may be plain, or gzipped in members of any size. warcio does not go on after damage, and checks no checksum.
import { ByteReader } from '../../base/byte-reader.ts';
import { DraglineError, messageOf } from '../../base/errors.ts';
import { type BodyFile, LARGEST_BODY_IN_MEMORY } from '../../net/body-file.ts';
import { isGzip } from '../gzip.ts';
import { largeMemberContent, MEMBER_START, takeSmallMember } from '../gzip-stream.ts';
import { OPENING_SIZE, type RecordHeader } from '../reader.ts';
import { LINE_ENDS, readHeader } from '../record-stream.ts';
import type { WarcFile } from './files.ts';

export interface ForeignRecord extends Pick<RecordHeader, 'type' | 'headers'> {
  /** Only the opening, if there is a `file`. */
  block: Buffer;
  /** Holds a large block. Whoever takes the record releases it. */
  file?: BodyFile;
  /** A gzip checksum has shown it to be as it was written. */
  isVerified: boolean;
}

export interface Reading {
  /** Gives an empty file, for a large block. */
  spool(): BodyFile;
  /** Hears once of each stretch that is passed over. */
  onDamage(message: string): void;
}

const RECORD_START = Buffer.from('WARC/');
const RECORD_END = /^(?:\r\n\r\n|[\r\n]*(?:WARC\/|$))/;
const BEFORE_RECORD = [...LINE_ENDS, 0, 0xef, 0xbb, 0xbf];

async function* joined(first: BodyFile, rest: ByteReader): AsyncGenerator<Buffer, void> {
  yield* first.chunks();
  first.release();
  yield* rest.take();
}

export class ForeignReader {
  private readonly stored: ByteReader;
  private isVerified = false;
  private isInDamage = false;
  private lastUrl: string | undefined;

  constructor(
    private readonly file: WarcFile,
    private readonly reading: Reading,
  ) {
    this.stored = new ByteReader(this.chunks());
  }

  /** How much of the file has been read. */
  get position(): number {
    return this.stored.position;
  }

  async *records(): AsyncGenerator<ForeignRecord, void> {
    const { stored } = this;
    try {
      const start = await stored.peek(2);
      if (!isGzip(start) && (start.includes(RECORD_START) || !/\.gz(\.open)?$/i.test(this.file.name))) return yield* this.recordsIn(stored);
      while ((await stored.peek(1)).length > 0) yield* this.recordsIn(new ByteReader(this.soundMembers()));
    } finally {
      await stored.close();
    }
  }

  private async *chunks(): AsyncGenerator<Buffer, void> {
    try {
      yield* this.file.chunks;
    } catch (error) {
      throw new DraglineError(`Cannot read ${this.file.name}: ${messageOf(error)}.`);
    }
  }

  /** The content of members, up to a damaged one. The file is then left where the next may begin. */
  private async *soundMembers(): AsyncGenerator<Buffer, void> {
    const { stored } = this;
    while ((await stored.peek(1)).length > 0) {
      const start = stored.position;
      try {
        const small = await takeSmallMember(stored);
        this.isVerified = small !== null;
        yield* small ? [small] : largeMemberContent(stored);
        await stored.skipAll([...LINE_ENDS, 0]);
      } catch (error) {
        if (error instanceof DraglineError) throw error;
        this.damaged(messageOf(error));
        if (stored.position === start) stored.skip(1);
        await stored.skipTo(MEMBER_START);
        return;
      }
    }
  }

  private async *recordsIn(content: ByteReader): AsyncGenerator<ForeignRecord, void> {
    for (let reader = content; ; ) {
      await reader.skipAll(BEFORE_RECORD);
      if ((await reader.peek(1)).length === 0) return;
      const header = await readHeader(reader).catch((error) => (error instanceof DraglineError ? Promise.reject(error) : messageOf(error)));
      if (typeof header === 'string') {
        this.damaged(header);
        reader.skip(1);
        await reader.skipTo(RECORD_START);
        continue;
      }
      const record = await this.withBlock(header, reader);
      const isWhole = (record.file ?? record.block).length === header.blockLength;
      if (isWhole && RECORD_END.test((await reader.peek(16)).toString('latin1', 0, 16))) {
        this.isInDamage = false;
        this.lastUrl = header.headers['warc-target-uri'] ?? this.lastUrl;
        yield record;
        continue;
      }
      this.damaged(isWhole ? 'a record does not end where it says' : 'a record is cut short');
      // Other records may lie within what this one claimed.
      if (record.file) reader = new ByteReader(joined(record.file, reader));
      else reader.unread(record.block);
      await reader.skipTo(RECORD_START);
    }
  }

  private async withBlock({ type, headers, blockLength }: RecordHeader, reader: ByteReader): Promise<ForeignRecord> {
    const isLarge = blockLength > LARGEST_BODY_IN_MEMORY;
    const size = isLarge ? OPENING_SIZE : blockLength;
    // A copy, since a view would keep all that was read with it.
    const block = Buffer.from((await reader.peek(size)).subarray(0, size));
    const file = isLarge ? this.reading.spool() : undefined;
    if (file) for await (const chunk of reader.take(blockLength)) file.append(chunk);
    else reader.skip(block.length);
    return { type, headers, block, file, isVerified: this.isVerified };
  }

  private damaged(cause: string): void {
    const after = this.lastUrl ? `, after the record of ${this.lastUrl.slice(0, 200)}` : '';
    if (!this.isInDamage) this.reading.onDamage(`${this.file.name} is damaged near byte ${this.position}${after}: ${cause}.`);
    this.isInDamage = true;
  }
}
