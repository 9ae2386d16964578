import { setImmediate } from 'node:timers/promises';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { DraglineError } from '../base/errors.ts';
import { Folder } from './folder.ts';
import { type RecordPlace, sealedName } from './place.ts';
import { DamagedRecord, readRecords, type WarcRecord } from './reader.ts';
import { readRecord } from './record-stream.ts';
import { packFillers } from './records.ts';
import { recoverFiles } from './recover.ts';
import type { ArchiveFile, Volume } from './volume.ts';
import { ArchiveWriter, type WriterOptions } from './writer.ts';

const FIRST_READ = 512 * 1024;
const USUAL_REQUEST = 16_384;
const LONGEST_REQUEST = 4 * 2 ** 20;

/** A crawl's WARC files, wherever they are kept. */
export class Archive {
  /** How often a writer's owner should sync and commit: after this long or this much, whichever comes first. */
  readonly commitEvery: { ms: number; bytes: number };
  /** False where a file is finished once it is written. */
  readonly appendable: boolean;
  private hasFiles = false;

  constructor(private readonly volume: Volume) {
    this.appendable = volume.appendable;
    this.commitEvery = volume.commitEvery;
  }

  /** Of a large record this gives only the opening, and checks no more than that. */
  read(place: RecordPlace): Promise<WarcRecord> {
    return readRecord(this, place);
  }

  private async bytesAt(place: RecordPlace): Promise<Buffer | null> {
    const bytes = await this.volume.read(place);
    if (bytes) return bytes;
    const sealed = sealedName(place.file);
    return sealed === place.file ? null : this.volume.read({ ...place, file: sealed });
  }

  /** The bytes as they lie in the file, still compressed. */
  async readStored(place: RecordPlace): Promise<Buffer> {
    const bytes = await this.bytesAt(place);
    if (bytes?.length === place.length) return bytes;
    const fault = bytes ? `ends before byte ${place.offset + place.length}` : `is missing from ${this.volume.location}`;
    this.hasFiles ||= bytes !== null || (await this.list()).length > 0;
    // With no file at all, the archive is more likely elsewhere than lost.
    if (!this.hasFiles) throw new DraglineError(`The archive's file ${place.file} ${fault}, as are all others. Check --archive.`);
    throw new DamagedRecord(`The archive's file ${place.file} ${fault}. Restore it from a backup, or run "dragline check --repair".`);
  }

  /** The same, a piece at a time. */
  async *streamStored({ file, offset, length }: RecordPlace): AsyncGenerator<Buffer, void> {
    // The first piece is small, since many readers want only the opening.
    for (let done = 0, size = FIRST_READ; done < length; done += size, size = this.volume.readSize) {
      yield await this.readStored({ file, offset: offset + done, length: Math.min(size, length - done) });
      // A folder is read without a pause in which Ctrl-C or a request could be heard.
      await setImmediate();
    }
  }

  /** The record at `place` and, if one follows it, its request; both as they are stored. */
  async readExchange(place: RecordPlace, room = USUAL_REQUEST): Promise<Buffer[]> {
    const bytes = await this.bytesAt({ ...place, length: place.length + room });
    if (!bytes || bytes.length < place.length) return [await this.readStored(place)];
    const [record, rest] = [bytes.subarray(0, place.length), bytes.subarray(place.length)];
    try {
      const [next] = readRecords(rest);
      return next?.type === 'request' ? [record, rest.subarray(0, next.length)] : [record];
    } catch (error) {
      const hasLongBody = error instanceof DamagedRecord && error.cutShort && rest.length === USUAL_REQUEST;
      return hasLongBody ? this.readExchange(place, LONGEST_REQUEST) : [record];
    }
  }

  /** Its files are PREFIX-00001.warc.gz and so on. A file is never reopened, so `firstNumber` must be unused. */
  writer(options: WriterOptions): ArchiveWriter {
    return new ArchiveWriter(this.volume, options);
  }

  /** Cuts the files with this prefix back to what was committed, and gives notes for the user. */
  recover(prefix: string, committed: ArchiveFile[]): Promise<string[]> {
    return recoverFiles(this.volume, prefix, committed);
  }

  /** Copies the committed part of a dead node's file to a name that the node, should it wake, knows nothing of. */
  seal({ name, length }: ArchiveFile, newName: string): Promise<void> {
    return this.volume.copy({ file: name, offset: 0, length }, newName);
  }

  /** Puts a record that says nothing in place of damaged bytes, which are kept under another name. */
  async blankOut(place: RecordPlace): Promise<void> {
    await this.setAside(place);
    await this.volume.overwrite(place.file, place.offset, [packFillers(place.length, { compress: place.file.endsWith('.gz') })]);
  }

  /** Ends a file before its damaged tail, which is kept under another name. */
  async cutOff(tail: RecordPlace): Promise<void> {
    await this.setAside(tail);
    await (tail.offset === 0 ? this.volume.remove(tail.file) : this.volume.truncate({ name: tail.file, length: tail.offset }));
  }

  private setAside(place: RecordPlace): Promise<void> {
    return this.volume.copy(place, `${place.file}.${place.offset}-${place.offset + place.length}.damaged`);
  }

  remove(name: string): Promise<void> {
    return this.volume.remove(name);
  }

  async list(): Promise<ArchiveFile[]> {
    return (await this.volume.list('')).filter(({ name }) => /\.warc(\.gz)?$/.test(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  close(): Promise<void> {
    return this.volume.close();
  }
}

/**
 * `location` is a folder, which is made when the first file is, or `s3://bucket/path`. `caFile` holds the authority of a bucket's
 * certificate. Worker threads inherit it, and so can open the same archive by its location alone.
 */
export async function openArchive(location: string, caFile?: string): Promise<Archive> {
  if (!/^s3:\/\//i.test(location)) return new Archive(new Folder(location));
  const key = `dragline ca ${location}`;
  if (caFile !== undefined) setEnvironmentData(key, caFile);
  const { Bucket } = await import('./bucket.ts');
  return new Archive(new Bucket(location, getEnvironmentData(key) as string | undefined));
}
