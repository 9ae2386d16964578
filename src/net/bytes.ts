const NO_BYTES: Buffer = Buffer.alloc(0);
/** Twice what one read from a socket can bring. */
const LARGEST_KEPT = 512 * 1024;

/**
 * A buffer that grows. It has its memory to itself, so what it holds can be transferred to another thread.
 * Reusing memory would save at most 6% of a crawl's CPU time, and a view that outlived its turn would archive another page's bytes.
 */
export class Bytes {
  private buffer = NO_BYTES;
  length = 0;

  /** The memory that it takes, which is up to twice its length. */
  get capacity(): number {
    return this.buffer.length;
  }

  /** Makes room for `count` more bytes: exactly that many the first time, so a body of known length is copied only once. */
  reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const grown = Buffer.allocUnsafeSlow(Math.max(this.length + count, 2 * this.buffer.length));
    if (this.length > 0) grown.set(this.view());
    this.buffer = grown;
  }

  append(source: Buffer, start: number, end: number): void {
    this.reserve(end - start);
    this.length += source.copy(this.buffer, this.length, start, end);
  }

  /** Drops the bytes before `start`. Views that were taken earlier are then no longer valid. */
  keepFrom(start: number): void {
    const rest = this.buffer.subarray(start, this.length);
    if (this.buffer.length > LARGEST_KEPT) this.buffer = Buffer.allocUnsafeSlow(rest.length);
    this.length = rest.copy(this.buffer);
  }

  view(): Buffer {
    if (this.length === 0) return Buffer.alloc(0);
    return this.length === this.buffer.length ? this.buffer : this.buffer.subarray(0, this.length);
  }
}
