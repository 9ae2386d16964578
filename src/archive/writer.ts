import { type Piece, sizeOf } from './pieces.ts';
import type { RecordPlace } from './place.ts';
import { type Compression, isGzipped, packInfo } from './records.ts';
import type { ArchiveFile, Volume } from './volume.ts';

export interface WriterOptions {
  prefix: string;
  compress: Compression | boolean;
  firstNumber: number;
  /** A new file is begun once the last has this many bytes. */
  rollAt?: number;
  /** The crawl's options, for the head of each file. */
  options?: string;
}

/** Records that wait to be added to a file at `offset`, which will make it `length` long. */
interface Batch extends ArchiveFile {
  offset: number;
  pieces: Piece[];
}

const FILE_SIZE = 1e9;

/** The number in the name of a file that a writer with this prefix made, or null for any other name. */
export function fileNumber(name: string, prefix: string): number | null {
  const digits = name.startsWith(prefix) && /^-(\d{5,})\.warc(\.gz)?$/.exec(name.slice(prefix.length))?.[1];
  return digits ? Number(digits) : null;
}

/** Holds records until `sync()`, which writes each file's share in one call. A long piece is not read before then. */
export class ArchiveWriter {
  private nextNumber: number;
  private current: Batch | undefined;
  private filled: Batch[] = [];
  private synced: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly volume: Volume,
    private readonly options: WriterOptions,
  ) {
    this.nextNumber = options.firstNumber;
  }

  /** The bytes that the next `sync()` will write. */
  get pending(): number {
    return this.filled.reduce((sum, batch) => sum + batch.length - batch.offset, (this.current?.length ?? 0) - (this.current?.offset ?? 0));
  }

  append(record: Piece[]): RecordPlace {
    const batch = this.current && this.current.length < (this.options.rollAt ?? FILE_SIZE) ? this.current : this.beginFile();
    const place = { file: batch.name, offset: batch.length, length: sizeOf(record) };
    for (const piece of record) batch.pieces.push(piece);
    batch.length += place.length;
    return place;
  }

  /**
   * Makes durable what was appended before this call, and gives the files that grew with their lengths up to there.
   * After one failure every later call fails too, since the places that were handed out would lie beyond a gap.
   */
  sync(): Promise<ArchiveFile[]> {
    const { current } = this;
    const batches = current?.pieces.length ? [...this.filled, current] : this.filled;
    this.filled = [];
    this.current = current && this.volume.appendable ? { ...current, offset: current.length, pieces: [] } : undefined;
    const written = this.synced.then(async () => {
      for (const { name, offset, pieces } of batches) await this.volume.write(name, offset, pieces);
      return batches.map(({ name, length }) => ({ name, length }));
    });
    this.synced = written;
    return written;
  }

  /** Waits for the syncs under way. Records appended since the last are dropped, as no commit can refer to them. */
  async close(): Promise<void> {
    this.filled = [];
    this.current = undefined;
    await this.synced.catch(() => {});
  }

  private beginFile(): Batch {
    if (this.current?.pieces.length) this.filled.push(this.current);
    const { prefix, compress, options } = this.options;
    const name = `${prefix}-${String(this.nextNumber++).padStart(5, '0')}.warc${isGzipped(compress) ? '.gz' : ''}`;
    const pieces = packInfo(name, { compress }, options);
    this.current = { name, offset: 0, length: sizeOf(pieces), pieces };
    return this.current;
  }
}
