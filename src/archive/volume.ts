import type { Piece } from './pieces.ts';
import type { RecordPlace } from './place.ts';

export interface ArchiveFile {
  name: string;
  length: number;
}

/** Where an archive's files are kept: a folder or a bucket. What a method has changed is durable when it returns. */
export interface Volume {
  readonly location: string;
  /** Where this is false, a file is written once, whole. */
  readonly appendable: boolean;
  /** Commits are best made after this long or this much, whichever comes first. */
  readonly commitEvery: { ms: number; bytes: number };
  /** How much of a long stretch is best read at once. */
  readonly readSize: number;
  list(prefix: string): Promise<ArchiveFile[]>;
  /** Fewer bytes where the file ends early, and null where there is no such file. */
  read(place: RecordPlace): Promise<Buffer | null>;
  /** Adds to the end of a file, which is `offset` bytes long. At 0 it makes the file, and refuses to replace one. */
  write(name: string, offset: number, pieces: Piece[]): Promise<void>;
  /** Replaces bytes within a file, which keeps its length. */
  overwrite(name: string, offset: number, pieces: Piece[]): Promise<void>;
  /** The copy appears whole or not at all, and replaces any file of that name. */
  copy(from: RecordPlace, name: string): Promise<void>;
  rename(file: ArchiveFile, name: string): Promise<void>;
  truncate(file: ArchiveFile): Promise<void>;
  /** A file that is not there is no error. */
  remove(name: string): Promise<void>;
  /** Clears away what killed runs left of files with this prefix that never came to be. */
  dropUnfinished(prefix: string): Promise<void>;
  close(): Promise<void>;
}
