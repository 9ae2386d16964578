// Drafts wait on disk until every file has its name and its sections, so each page is parsed once and memory stays level.
import fs from 'node:fs';
import path from 'node:path';
import { DraglineError, messageOf } from '../../base/errors.ts';

export interface SpoolPlace {
  offset: number;
  length: number;
}

/** A draft that surely fits is encoded here, which spares measuring it and a buffer of its own. */
const ROOM = 2 ** 22;

export class Spool {
  private readonly descriptor: number;
  private readonly room = Buffer.allocUnsafeSlow(ROOM);
  private size = 0;

  constructor(
    readonly file: string,
    access: 'w' | 'r',
  ) {
    this.descriptor = fs.openSync(file, access);
  }

  /** `vacant` is a place that is no longer needed, and is used if the texts fit. */
  write(texts: string[], vacant?: SpoolPlace): SpoolPlace {
    const bytes = this.encoded(texts);
    const offset = vacant && bytes.length <= vacant.length ? vacant.offset : this.size;
    try {
      for (let done = 0; done < bytes.length; ) done += fs.writeSync(this.descriptor, bytes, done, bytes.length - done, offset + done);
    } catch (error) {
      const place = path.dirname(this.file);
      throw new DraglineError(`Cannot keep the drafts in ${place}: ${messageOf(error)}. Make room, or set TMPDIR to another disk.`);
    }
    this.size = Math.max(this.size, offset + bytes.length);
    return { offset, length: bytes.length };
  }

  read({ offset, length }: SpoolPlace): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    if (fs.readSync(this.descriptor, bytes, 0, length, offset) < length) throw new Error(`${this.file} was cut short`);
    return bytes;
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  private encoded(texts: string[]): Buffer {
    const characters = texts.reduce((sum, text) => sum + text.length, 0);
    if (3 * characters > ROOM) return Buffer.concat(texts.map((text) => Buffer.from(text)));
    let end = 0;
    for (const text of texts) end += this.room.write(text, end);
    return this.room.subarray(0, end);
  }
}
