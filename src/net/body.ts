// The two ways in which a body arrives: as it is, or in chunks.
import { BodyBytes, type BodyFile, type OpenFile } from './body-file.ts';
import { Bytes } from './bytes.ts';

export type Truncation = 'length' | 'time' | 'disconnect';
/** Why no more bytes will come. `end` is an orderly close. */
export type Interruption = 'end' | 'time' | 'disconnect';

export interface Body {
  /** As sent, chunk framing included. */
  wire: Buffer;
  body: Buffer;
  /** Holds a large body, without its framing. `wire` and `body` are then empty. */
  file: BodyFile | undefined;
  truncated: Truncation | null;
  /** The body ended just where its framing said, so the connection can carry another. */
  tidy: boolean;
}

export interface BodyReader {
  /** The size of the body so far. */
  readonly received: number;
  /** Takes more bytes, and returns the body if it is now whole or as long as it may be. */
  push(data: Buffer, start: number, end: number): Body | null;
  interrupt(cause: Interruption): Body;
}

/** With no spool to ask, a server's word is trusted for this much memory; beyond it, the bytes have to arrive first. */
const MAX_RESERVE = 2 << 20;
const MAX_LINE = 8192;
const LF = 10;

export class PlainBody implements BodyReader {
  private readonly bytes: BodyBytes;
  private readonly expected: number;

  /** With no `length`, the body runs until the connection closes. */
  constructor(
    private readonly length: number | null,
    private readonly maxSize: number,
    open?: OpenFile,
  ) {
    this.bytes = new BodyBytes(open);
    this.expected = Math.min(length ?? 0, maxSize);
    this.bytes.spill(this.expected);
    if (!this.bytes.file) this.bytes.reserve(open ? this.expected : Math.min(this.expected, MAX_RESERVE));
  }

  get received(): number {
    return this.bytes.total;
  }

  push(data: Buffer, start: number, end: number): Body | null {
    const stop = Math.min(end, start + Math.min(this.length ?? this.maxSize, this.maxSize) - this.bytes.total);
    if (stop > start) this.bytes.append(data, start, stop);
    this.bytes.spill(Math.max(this.expected, this.bytes.length), Math.max(this.expected, this.bytes.capacity));
    if (this.bytes.total === this.length) return this.finish(null, stop === end);
    return stop < end ? this.finish('length', false) : null;
  }

  interrupt(cause: Interruption): Body {
    if (cause !== 'end') return this.finish(cause, false);
    return this.finish(this.length === null ? null : 'disconnect', false);
  }

  private finish(truncated: Truncation | null, tidy: boolean): Body {
    const body = this.bytes.view();
    return { wire: body, body, file: this.bytes.file, truncated, tidy };
  }
}

/** A body as one well-formed chunk. */
export function frame(body: Buffer): Buffer {
  if (body.length === 0) return Buffer.from('0\r\n\r\n');
  return Buffer.concat([Buffer.from(`${body.length.toString(16)}\r\n`), body, Buffer.from('\r\n0\r\n\r\n')]);
}

/** Strict WARC readers refuse broken framing, so a sloppy or unfinished body is framed anew; any other keeps its wire bytes. */
export class ChunkedBody implements BodyReader {
  private readonly wire = new Bytes();
  private readonly body: BodyBytes;
  /** How much has gone from the start of `wire`, as it does once the body is in a file. */
  private dropped = 0;
  private expecting: 'size' | 'data' | 'gap' | 'trailer' = 'size';
  /** How much of `wire` has been understood. */
  private at = 0;
  private leftInChunk = 0;
  private sloppy = false;
  /** Takes over when the body turns out not to be chunked at all, as happens behind careless proxies. */
  private plain: PlainBody | null = null;

  constructor(
    private readonly maxSize: number,
    private readonly open?: OpenFile,
  ) {
    this.body = new BodyBytes(open);
  }

  get received(): number {
    return this.plain?.received ?? this.body.total;
  }

  push(data: Buffer, start: number, end: number): Body | null {
    if (this.plain) return pushUnframed(this.plain, data, start, end);
    // Framing is not counted against the size limit, unless it outweighs the limit itself.
    const room = 2 * this.maxSize + MAX_LINE - this.dropped - this.wire.length;
    this.wire.append(data, start, Math.min(end, start + room));
    this.body.reserve(end - start);
    const wire = this.wire.view();
    while (this.at < wire.length) {
      if (this.expecting === 'data') {
        if (!this.takeData(wire)) return this.cut('length');
        continue;
      }
      const lineEnd = wire.indexOf(LF, this.at) + 1;
      if ((lineEnd || wire.length) - this.at > MAX_LINE) return this.giveUpFraming();
      if (lineEnd === 0) break;
      const line = wire.toString('latin1', this.at, lineEnd);
      this.at = lineEnd;
      if (!line.endsWith('\r\n')) this.sloppy = true;
      if (this.expecting === 'trailer') {
        if (line.trim() === '') return this.finish(wire);
        if (/cookie/i.test(line)) this.sloppy = true;
      } else if (!this.takeSize(line)) return this.giveUpFraming();
    }
    if (end - start > room) return this.cut('length');
    this.spill();
    return null;
  }

  private spill(): void {
    this.body.spill(this.wire.length, this.wire.capacity + this.body.capacity);
    if (!this.body.file) return;
    this.wire.keepFrom(this.at);
    this.dropped += this.at;
    this.at = 0;
  }

  interrupt(cause: Interruption): Body {
    if (!this.plain) {
      const rest = this.expecting === 'data' ? '' : this.wire.view().toString('latin1', this.at).trim();
      if (this.expecting === 'trailer' || rest === '0') return this.cut(null);
      if (this.body.total > 0 || /^[\da-f]*(?:;.*)?$/i.test(rest)) return this.cut(cause === 'end' ? 'disconnect' : cause);
    }
    return { ...reframed(this.plain?.interrupt(cause) ?? this.giveUpFraming() ?? this.interrupt(cause)), tidy: false };
  }

  /** False when the size limit is passed. */
  private takeData(wire: Buffer): boolean {
    const available = Math.min(this.leftInChunk, wire.length - this.at);
    const count = Math.min(available, this.maxSize - this.body.total);
    this.body.append(wire, this.at, this.at + count);
    this.at += count;
    this.leftInChunk -= count;
    if (this.leftInChunk === 0) this.expecting = 'gap';
    return count === available;
  }

  /** Reads the line break after a chunk, or the size of the next. False when the line is neither. */
  private takeSize(line: string): boolean {
    const afterData = this.expecting === 'gap';
    this.expecting = 'size';
    if (afterData && line === '\r\n') return true;
    if (afterData || !/^[\da-f]+(?:;[^\r]*)?\r\n/i.test(line)) this.sloppy = true;
    const text = line.trim();
    if (text === '') return true;
    const digits = /^(?:0x)?([\da-f]{1,16})[ \t]*(?:;|$)/i.exec(text)?.[1];
    if (digits === undefined) return false;
    this.leftInChunk = Number.parseInt(digits, 16);
    this.expecting = this.leftInChunk === 0 ? 'trailer' : 'data';
    return true;
  }

  private giveUpFraming(): Body | null {
    if (this.expecting === 'trailer') return this.cut(null);
    if (this.body.total > 0 || this.body.file) return this.cut('disconnect');
    this.plain = new PlainBody(null, this.maxSize, this.open);
    return pushUnframed(this.plain, this.wire.view(), 0, this.wire.length);
  }

  private finish(wire: Buffer): Body {
    if (this.sloppy) return this.cut(null);
    const tidy = this.at === wire.length;
    if (this.body.file) return { ...this.cut(null), tidy };
    return { wire: wire.subarray(0, this.at), body: this.body.view(), file: undefined, truncated: null, tidy };
  }

  private cut(truncated: Truncation | null): Body {
    this.body.spill(0);
    const body = this.body.view();
    return reframed({ wire: body, body, file: this.body.file, truncated, tidy: false });
  }
}

function reframed(plain: Body): Body {
  return plain.file ? plain : { ...plain, wire: frame(plain.body) };
}

function pushUnframed(reader: PlainBody, data: Buffer, start: number, end: number): Body | null {
  const plain = reader.push(data, start, end);
  return plain && reframed(plain);
}
