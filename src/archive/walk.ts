// Reads a whole file of the archive, a window at a time, and finds its way back to the records after damage.
import { ByteReader, drain } from '../base/byte-reader.ts';
import { messageOf } from '../base/errors.ts';
import { MEMBER_START } from './gzip-stream.ts';
import type { Archive } from './open.ts';
import type { RecordPlace } from './place.ts';
import { DamagedRecord, LARGEST_IN_MEMORY, LargeRecord, OPENING_SIZE, readRecords, type WarcRecord } from './reader.ts';
import { streamRecord } from './record-stream.ts';
import { payloadDigest, streamedDigest } from './records.ts';
import { digestOf, digestOfLong } from './verify.ts';
import type { ArchiveFile } from './volume.ts';

/** A record, or a stretch of damage between records. */
export type Stretch = { place: RecordPlace; record: WarcRecord } | { place: RecordPlace; damage: string };

/** The first window is small, since a reader may look into many files at once. */
const FIRST_WINDOW = 64 * 1024;
const WINDOW = LARGEST_IN_MEMORY;
const RECORD_START = Buffer.from('WARC/1.');

/** With no gzip checksum, only the digest shows that a body has changed. */
function checkDigest({ type, headers }: Omit<WarcRecord, 'block'>, found: string | null, { file, offset }: RecordPlace): void {
  const stated = type === 'response' ? headers['warc-payload-digest'] : headers['warc-block-digest'];
  if (stated !== undefined && stated !== found)
    throw new DamagedRecord(`The record at byte ${offset} of ${file} does not match its digest.`);
}

class FileWalk {
  private readonly gzipped: boolean;
  private start = 0;
  private bytes: Buffer = Buffer.alloc(0);

  constructor(
    private readonly archive: Archive,
    private readonly file: ArchiveFile,
  ) {
    this.gzipped = file.name.endsWith('.gz');
  }

  /** At least `size` bytes from `offset` on, or all that the file has. */
  private async from(offset: number, size: number): Promise<Buffer> {
    const wanted = Math.min(size, this.file.length - offset);
    if (offset < this.start || offset + wanted > this.start + this.bytes.length) {
      const length = Math.min(Math.max(size, offset === 0 ? FIRST_WINDOW : WINDOW), this.file.length - offset);
      this.bytes = await this.archive.readStored({ file: this.file.name, offset, length });
      this.start = offset;
    }
    return this.bytes.subarray(offset - this.start);
  }

  /** The record that begins here, or what is wrong with it. */
  async recordAt(offset: number): Promise<Stretch | string> {
    for (let size = 16; ; ) {
      const bytes = await this.from(offset, size);
      const mayGrow = offset + bytes.length < this.file.length;
      try {
        const [record] = readRecords(bytes, this.file.name, offset, LARGEST_IN_MEMORY);
        if (!record) return `There is no record at byte ${offset} of ${this.file.name}.`;
        const place = { file: this.file.name, offset, length: record.offset + record.length };
        if (!this.gzipped) checkDigest(record, (record.type === 'response' ? digestOf : payloadDigest)(record.block), place);
        // The line ends that close a plain record may lie beyond the window.
        if (place.length < bytes.length || !mayGrow) return { place, record };
      } catch (error) {
        if (error instanceof LargeRecord) return this.largeRecordAt(offset);
        if (!(error instanceof DamagedRecord && error.cutShort && mayGrow)) return messageOf(error);
      }
      if (bytes.length >= WINDOW) return this.largeRecordAt(offset);
      size = WINDOW;
    }
  }

  /** Reads it through, and keeps only its opening. */
  private async largeRecordAt(offset: number): Promise<Stretch | string> {
    const place = { file: this.file.name, offset, length: this.file.length - offset };
    try {
      const { type, headers, block, blockLength } = await streamRecord(this.archive, place);
      const reader = new ByteReader(
        (async function* () {
          place.length = yield* block;
        })(),
      );
      const record: WarcRecord = {
        type,
        headers,
        block: Buffer.from((await reader.peek(OPENING_SIZE)).subarray(0, OPENING_SIZE)),
        largeSize: blockLength,
      };
      if (!this.gzipped) checkDigest(record, await (type === 'response' ? digestOfLong : streamedDigest)(reader.take()), place);
      await drain(reader.take());
      return { place, record };
    } catch (error) {
      if (error instanceof DamagedRecord) return error.message;
      throw error;
    }
  }

  /** Where the first sound record after `offset` begins, or else where the file ends. */
  async nextRecordAfter(offset: number): Promise<number> {
    const mark = this.gzipped ? MEMBER_START : RECORD_START;
    for (let at = offset + 1; at + mark.length <= this.file.length; ) {
      const bytes = await this.from(at, mark.length);
      const found = bytes.indexOf(mark);
      if (found >= 0 && typeof (await this.recordAt(at + found)) !== 'string') return at + found;
      at += found >= 0 ? found + 1 : bytes.length - mark.length + 1;
    }
    return this.file.length;
  }
}

/** For Dragline's own files, which have one record in each gzip member. The stretches cover the first `file.length` bytes. */
export async function* walkFile(archive: Archive, file: ArchiveFile): AsyncGenerator<Stretch, void> {
  const walk = new FileWalk(archive, file);
  for (let offset = 0; offset < file.length; ) {
    let found = await walk.recordAt(offset);
    if (typeof found === 'string') {
      found = { place: { file: file.name, offset, length: (await walk.nextRecordAfter(offset)) - offset }, damage: found };
    }
    yield found;
    offset += found.place.length;
  }
}
