// A body that is too large for memory, in a file.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, DraglineError, messageOf } from '../base/errors.ts';
import { Bytes } from './bytes.ts';
import type { Head } from './head.ts';

/** Times `--concurrency`, this is the memory that responses can take, beside what a spool grants with `mayHold`. */
export const LARGEST_BODY_IN_MEMORY: number = 2 ** 20;
const READ_SIZE = 2 ** 20;

/** This machine cannot keep a body, which is no fault of the site's. */
export class SpoolFailure extends DraglineError {
  constructor(folder: string, cause: unknown) {
    const message = ['ENOSPC', 'EDQUOT'].includes(codeOf(cause) ?? '')
      ? `The disk that holds ${folder} is full. Make room and run the command again: nothing is lost.`
      : `Cannot keep a download in ${folder}: ${messageOf(cause)}. Put that right and run the command again.`;
    super(message, { cause });
  }
}

export class BodyFile {
  /** A later request is to continue it, so `release` leaves it. */
  isKept = false;
  /** Where in the file the body begins. */
  private start = 0;
  private readonly companions: BodyFile[] = [];

  constructor(
    readonly path: string,
    public length = 0,
  ) {}

  /**
   * Blocking, so that a slow disk holds back the sockets and nothing piles up between them. The file is opened each time:
   * that costs a few percent of the writing, and a download needs no second descriptor.
   */
  append(bytes: Uint8Array): void {
    try {
      fs.appendFileSync(this.path, bytes);
    } catch (error) {
      throw new SpoolFailure(path.dirname(this.path), error);
    }
    this.length += bytes.length;
  }

  shorten(length: number): void {
    if (length >= this.length) return;
    fs.truncateSync(this.path, this.start + length);
    this.length = length;
  }

  dropStart(count: number): void {
    this.start += count;
    this.length -= count;
  }

  async *chunks(): AsyncGenerator<Buffer, void> {
    if (this.length > 0)
      yield* fs.createReadStream(this.path, { start: this.start, end: this.start + this.length - 1, highWaterMark: READ_SIZE });
  }

  /** For those who cannot do without all of it at once. */
  readWhole(): Buffer {
    return fs.readFileSync(this.path).subarray(this.start, this.start + this.length);
  }

  /** A file beside this one. */
  sibling(suffix: string): BodyFile {
    return new BodyFile(this.path + suffix);
  }

  /** A file beside this one, which goes when it does. */
  companion(suffix: string): BodyFile {
    const file = this.sibling(suffix);
    this.companions.push(file);
    return file;
  }

  /** Whoever had the response is done with it. */
  release(): void {
    if (this.isKept) return;
    for (const file of this.companions.splice(0)) file.release();
    fs.rmSync(this.path, { force: true });
    this.start = 0;
    this.length = 0;
  }
}

/** Takes one response's body, if that turns out to be large. */
export interface Spool {
  /** For a 206: how much of the size limit the bytes before this part have used. */
  sizeBefore(head: Head): number;
  /** Whether a large body may stay in memory while it takes up to `size` bytes there. */
  mayHold?(head: Head, size: number): boolean;
  /** The file to which the body is appended. */
  open(head: Head): BodyFile;
}

/** Gives no file while a body that takes `size` bytes may stay in memory. */
export type OpenFile = (size: number) => BodyFile | undefined;

/** A body's bytes. They are held in memory until `spill`, and from then on only pass through it. */
export class BodyBytes extends Bytes {
  file: BodyFile | undefined;
  private spilled = 0;

  /** With no `open`, they all stay in memory. */
  constructor(private readonly open?: OpenFile) {
    super();
  }

  get total(): number {
    return this.spilled + this.length;
  }

  /** Moves what is held to the file, if there is one or if `size` calls for one. `memory` is what the body takes there. */
  spill(size: number, memory: number = size): void {
    if (size > LARGEST_BODY_IN_MEMORY) this.file ??= this.open?.(memory);
    if (!this.file) return;
    this.file.append(this.view());
    this.spilled += this.length;
    this.keepFrom(this.length);
  }
}
