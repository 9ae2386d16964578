// Written by hand because node:http and undici refuse most sloppy responses, and neither gives the wire bytes that WARC keeps.
import { type Body, type BodyReader, ChunkedBody, frame, type Interruption, PlainBody } from './body.ts';
import type { Spool } from './body-file.ts';
import { type Head, malformed, parseHead } from './head.ts';

export interface Reply {
  head: Head;
  content: Body;
}

/** The same limit as Chromium's. Interim responses count towards it. */
const MAX_HEAD = 256 * 1024;
/** The head is turned into text this much at a time, so that little of the body is. */
const STEP = 1024;
/** Stray line breaks, NULs and byte order marks before the status line. */
const LEADING_JUNK = /^[\s\0\xef\xbb\xbf]+/;
const HEAD_END = /\n\r?\n/;
/** Stands in for the head of an HTTP/0.9 response, which has none. */
const IMPLIED_HEAD = 'HTTP/1.0 200 OK\r\n\r\n';

/** In bytes a millisecond. A body that states no length may be a live stream, which never ends, and those are mostly slower than this. */
const FAIR_PACE = { knownLength: 10, unknownLength: 50 };

/** Reads one response from bytes that arrive in pieces. The result does not depend on where the pieces were cut. */
export class ResponseReader {
  /** Whether the start of a response has been seen. Until then, a failure on a reused connection is not this request's. */
  started = false;
  private head: Head | null = null;
  private body: BodyReader | null = null;
  private text = '';
  /** The last two characters of `text`, since the blank line may straddle two pieces. */
  private tail = '';
  private inHead = false;
  private headBytes = 0;
  private paceMark = 0;

  constructor(
    private readonly method: string,
    private readonly maxSize: number,
    /** On a reused connection, markup with no head is the tail of the response before. */
    private readonly reused = false,
    private readonly spool?: Spool,
  ) {}

  /** Whether a download has brought, since this last held, as much as a fair pace brings in `time`. */
  hasKeptPace(time: number): boolean {
    if (!this.spool || !this.head || !this.body) return false;
    const pace = this.head.length === null ? FAIR_PACE.unknownLength : FAIR_PACE.knownLength;
    if (this.body.received < this.paceMark + pace * time) return false;
    this.paceMark = this.body.received;
    return true;
  }

  /** Returns the response once it is complete, and throws a FetchError if it is not HTTP. Keeps no reference to `data`. */
  push(data: Buffer, end: number): Reply | null {
    let at = 0;
    while (!this.head || !this.body) {
      if (at === end) return null;
      at = this.readHead(data, at, Math.min(end, at + STEP));
    }
    const { head } = this;
    const content = this.body.push(data, at, end);
    if (content === null) return null;
    if (head.chunked && content.wire.length === 0 && !content.file) content.wire = frame(content.body);
    return { head, content };
  }

  /** What there is of the response when no more will come, or null if that is nothing of use. */
  interrupt(cause: Interruption): Reply | null {
    if (this.head && this.body) return { head: this.head, content: this.body.interrupt(cause) };
    if (cause !== 'end' || !this.inHead || !this.tail.endsWith('\n')) return null;
    // Small servers close without the blank line when they have no body to send.
    const reply = this.push(Buffer.from('\r\n'), 2) ?? this.interrupt(cause);
    if (!reply || !(reply.head.length === 0 || reply.head.status >= 400 || reply.head.headers.location)) return null;
    reply.content.tidy = false;
    return reply;
  }

  /** Returns the position up to which `data` was used. */
  private readHead(data: Buffer, start: number, end: number): number {
    let piece = data.toString('latin1', start, end);
    if (!this.inHead && this.text === '' && !piece.startsWith('HTTP')) {
      piece = piece.replace(LEADING_JUNK, '');
      if (piece[0] === '<' && !this.started && !this.reused) {
        this.started = true;
        this.acceptHead(IMPLIED_HEAD);
        return end - piece.length;
      }
    }
    const window = this.tail + piece;
    const blankLine = HEAD_END.exec(window);
    const unused = blankLine ? window.length - blankLine.index - blankLine[0].length : 0;
    this.text += piece.slice(0, piece.length - unused);
    this.headBytes += end - unused - start;
    if (!this.inHead && (blankLine || this.text.length >= 4)) {
      if (!/^(?:http|icy )/i.test(this.text)) throw malformed('the answer is not HTTP');
      this.started = true;
      this.inHead = true;
    }
    if (this.headBytes > MAX_HEAD) throw malformed('the response has more than 256 KB of headers');
    if (blankLine) this.acceptHead(this.text);
    else this.tail = window.slice(-2);
    return end - unused;
  }

  private acceptHead(text: string): void {
    const head = parseHead(text);
    this.text = '';
    this.tail = '';
    this.inHead = false;
    const { status } = head;
    if (status === 101) head.keepAlive = false;
    else if (status < 200) return;
    this.head = head;
    if (status === 101 || status === 204 || status === 304 || this.method === 'HEAD' || this.method === 'CONNECT') {
      this.body = new PlainBody(0, 0);
      return;
    }
    const { spool } = this;
    const room = spool && status === 206 ? this.maxSize - spool.sizeBefore(head) : this.maxSize;
    const open = spool && ((size: number) => (spool.mayHold?.(head, size) ? undefined : spool.open(head)));
    this.body = head.chunked ? new ChunkedBody(room, open) : new PlainBody(head.length, room, open);
  }
}
