const NOTHING: Buffer = Buffer.alloc(0);

/** Reads a stream of bytes in pieces of the reader's choosing, with look-ahead. */
export class ByteReader {
  /** How many bytes have been read. */
  position = 0;
  private held = NOTHING;
  private readonly source: AsyncIterator<Buffer> | Iterator<Buffer>;

  constructor(chunks: AsyncIterable<Buffer> | Iterable<Buffer>) {
    this.source = Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
  }

  /** At least `count` bytes, or all that are left. They stay unread. */
  async peek(count: number): Promise<Buffer> {
    const pieces = this.held.length > 0 ? [this.held] : [];
    for (let size = this.held.length; size < count; ) {
      const { done, value } = await this.source.next();
      if (done) break;
      pieces.push(value);
      size += value.length;
    }
    this.held = pieces.length > 1 ? Buffer.concat(pieces) : (pieces[0] ?? NOTHING);
    return this.held;
  }

  /** Passes over bytes that `peek` has shown. */
  skip(count: number): void {
    this.held = this.held.subarray(count);
    this.position += count;
  }

  /** The next piece, which is empty only at the end. */
  async next(most = Number.POSITIVE_INFINITY): Promise<Buffer> {
    const piece = (await this.peek(1)).subarray(0, most);
    this.skip(piece.length);
    return piece;
  }

  /** Puts back the bytes that were read last. */
  unread(bytes: Buffer): void {
    this.held = this.held.length > 0 ? Buffer.concat([bytes, this.held]) : bytes;
    this.position -= bytes.length;
  }

  /** The next `count` bytes, or all that are left. */
  async *take(count = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer, void> {
    for (let left = count; left > 0; ) {
      const piece = await this.next(left);
      if (piece.length === 0) return;
      left -= piece.length;
      yield piece;
    }
  }

  /** Moves to where `mark` next begins. False if the bytes end first. */
  async skipTo(mark: Buffer): Promise<boolean> {
    for (;;) {
      const bytes = await this.peek(mark.length);
      const found = bytes.indexOf(mark);
      const isEnd = bytes.length < mark.length;
      this.skip(found >= 0 ? found : isEnd ? bytes.length : bytes.length - mark.length + 1);
      if (found >= 0 || isEnd) return found >= 0;
    }
  }

  /** Passes over any of these bytes. */
  async skipAll(values: number[]): Promise<void> {
    for (;;) {
      const bytes = await this.peek(1);
      const other = bytes.findIndex((byte) => !values.includes(byte));
      this.skip(other < 0 ? bytes.length : other);
      if (other >= 0 || bytes.length === 0) return;
    }
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }
}

/** The first `count` bytes, or all if there are fewer. The rest are not read. */
export async function firstBytes(chunks: AsyncIterable<Buffer> | Iterable<Buffer>, count: number): Promise<Buffer> {
  const reader = new ByteReader(chunks);
  try {
    return (await reader.peek(count)).subarray(0, count);
  } finally {
    await reader.close();
  }
}

/** Reads to the end, and says how many bytes there were. */
export async function drain(chunks: AsyncIterable<Uint8Array>): Promise<number> {
  let size = 0;
  for await (const chunk of chunks) size += chunk.length;
  return size;
}
