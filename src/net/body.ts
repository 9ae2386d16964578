// The two ways in which a body arrives: as it is, or in chunks.
import { Bytes } from './bytes.ts';

export type Truncation = 'length' | 'time' | 'disconnect';
/** Why no more bytes will come. `end` is an orderly close. */
export type Interruption = 'end' | 'time' | 'disconnect';

export interface Body {
  /** As sent, chunk framing included. */
  wire: Buffer;
  body: Buffer;
  truncated: Truncation | null;
  /** The body ended just where its framing said, so the connection can carry another. */
  tidy: boolean;
}

export interface BodyReader {
  /** Takes more bytes, and returns the body if it is now whole or as long as it may be. */
  push(data: Buffer, start: number, end: number): Body | null;
  interrupt(cause: Interruption): Body;
}

/** A server's word is trusted for this much memory; beyond it, the bytes have to arrive first. */
const MAX_RESERVE = 2 << 20;
const MAX_LINE = 8192;
const LF = 10;

export class PlainBody implements BodyReader {
  private readonly bytes = new Bytes();

  /** With no `length`, the body runs until the connection closes. */
  constructor(
    private readonly length: number | null,
    private readonly maxSize: number,
  ) {
    if (length !== null) this.bytes.reserve(Math.min(length, maxSize, MAX_RESERVE));
  }

  push(data: Buffer, start: number, end: number): Body | null {
    const stop = Math.min(end, start + Math.min(this.length ?? this.maxSize, this.maxSize) - this.bytes.length);
    if (stop > start) this.bytes.append(data, start, stop);
    if (this.bytes.length === this.length) return this.finish(null, stop === end);
    return stop < end ? this.finish('length', false) : null;
  }

  interrupt(cause: Interruption): Body {
    if (cause !== 'end') return this.finish(cause, false);
    return this.finish(this.length === null ? null : 'disconnect', false);
  }

  private finish(truncated: Truncation | null, tidy: boolean): Body {
    const body = this.bytes.view();
    return { wire: body, body, truncated, tidy };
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
  private readonly body = new Bytes();
  private expecting: 'size' | 'data' | 'gap' | 'trailer' = 'size';
  /** How much of `wire` has been understood. */
  private at = 0;
  private leftInChunk = 0;
  private sloppy = false;
  /** Takes over when the body turns out not to be chunked at all, as happens behind careless proxies. */
  private plain: PlainBody | null = null;

  constructor(private readonly maxSize: number) {}

  push(data: Buffer, start: number, end: number): Body | null {
    if (this.plain) return reframed(this.plain.push(data, start, end));
    // Framing is not counted against the size limit, unless it outweighs the limit itself.
    const room = 2 * this.maxSize + MAX_LINE - this.wire.length;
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
    return end - start > room ? this.cut('length') : null;
  }

  interrupt(cause: Interruption): Body {
    if (!this.plain) {
      const rest = this.expecting === 'data' ? '' : this.wire.view().toString('latin1', this.at).trim();
      if (this.expecting === 'trailer' || rest === '0') return this.cut(null);
      if (this.body.length > 0 || /^[\da-f]*(?:;.*)?$/i.test(rest)) return this.cut(cause === 'end' ? 'disconnect' : cause);
    }
    const { body, truncated } = this.plain?.interrupt(cause) ?? this.giveUpFraming() ?? this.interrupt(cause);
    return { wire: frame(body), body, truncated, tidy: false };
  }

  /** False when the size limit is passed. */
  private takeData(wire: Buffer): boolean {
    const available = Math.min(this.leftInChunk, wire.length - this.at);
    const count = Math.min(available, this.maxSize - this.body.length);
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
    if (this.body.length > 0) return this.cut('disconnect');
    this.plain = new PlainBody(null, this.maxSize);
    return reframed(this.plain.push(this.wire.view(), 0, this.wire.length));
  }

  private finish(wire: Buffer): Body {
    if (this.sloppy) return this.cut(null);
    return { wire: wire.subarray(0, this.at), body: this.body.view(), truncated: null, tidy: this.at === wire.length };
  }

  private cut(truncated: Truncation | null): Body {
    const body = this.body.view();
    return { wire: frame(body), body, truncated, tidy: false };
  }
}

function reframed(plain: Body | null): Body | null {
  return plain && { ...plain, wire: frame(plain.body) };
}
